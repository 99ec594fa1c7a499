#pragma once

#include <epoxy/gl.h>

#include <cstdint>

#include "gl/context_state.hpp"

namespace lightwell::gl {

/// Orders the work on one object between the contexts of a share group, as OpenGL orders commands
/// only within each. It does nothing while the group has one context. Each call needs the group
/// current, and the caller's turn.
class LastWork {
public:
    enum class Waiter : std::uint8_t {
        gpu,
        host,  ///< Counted. For memory that the CPU is about to touch.
    };

    explicit LastWork(const ContextState& group) : group_(group) {}
    ~LastWork() { forget(); }
    LastWork(const LastWork&) = delete;
    LastWork& operator=(const LastWork&) = delete;

    /// Marks the current context's commands so far, and what was marked before.
    void note();
    /// Puts the current context's later commands after the mark.
    void follow(Waiter waiter = Waiter::gpu);
    /// It needs no context, but without one the fence goes only with the group.
    void forget() noexcept;

private:
    const ContextState& group_;
    GLsync fence_ = nullptr;
    const void* made_in_ = nullptr;
};

/// Waits on the host, counted if it has to. Throws `graphics`.
void wait_for(GLsync fence);

}  // namespace lightwell::gl
