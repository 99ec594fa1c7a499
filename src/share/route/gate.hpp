#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <typeinfo>
#include <utility>

#include "core/queue.hpp"

namespace lightwell::share {

/// The most objects in one handoff.
inline constexpr std::size_t max_batch_size = 256;

/// Orders OpenGL's work on an object against a queue's. Like gates cross as a group, for the
/// price of one: the first acts for all. A crossing has two halves each way, so that a ring
/// can issue OpenGL's half at the moment that lets both sides run ahead.
class Gate {
public:
    using Group = std::span<Gate* const>;

    Gate() = default;
    virtual ~Gate() = default;
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;

    /// OpenGL's work so far is its last on the objects. Does nothing unless OpenGL has them.
    static void offer(Group group);
    /// Puts the queue's later work after the objects' last user. Offers them first if need be.
    static void acquire(Group group, const core::Queue& queue);
    /// The queue's work so far is its last on the objects.
    static void release(Group group, const core::Queue& queue);
    /// Puts OpenGL's later work after that. Does nothing unless they were just released.
    static void resume(Group group);

    /// Whether the two can be in one group.
    [[nodiscard]] virtual bool is_like(const Gate& other) const {
        return typeid(*this) == typeid(other);
    }

    /// Whether, once it is offered, `acquire` and `release` call no OpenGL, and so need no context.
    [[nodiscard]] virtual bool has_independent_halves() const { return false; }

    /// Sets OpenGL's first work on the object after each `resume`.
    void on_resume(std::function<void()> work) { on_resume_ = std::move(work); }

private:
    enum class Stage : std::uint8_t { with_gl, offered, with_compute, released };

    virtual void signal_from_gl(Group /*group*/) {}
    /// Without `from_gl`, OpenGL has not resumed since the last release.
    virtual void wait_on_queue(Group group, const core::Queue& queue, bool from_gl) = 0;
    virtual void signal_from_queue(Group group, const core::Queue& queue) = 0;
    virtual void wait_in_gl(Group /*group*/) {}

    Stage stage_ = Stage::with_gl;
    std::function<void()> on_resume_;
};

}  // namespace lightwell::share
