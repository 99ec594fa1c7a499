#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "gl/binding.hpp"
#include "gl/context_facts.hpp"

namespace lightwell::gl {

/// One EGL or GLX context of a share group.
struct detail::NativeContext {
    /// It must be current. Throws `unavailable` if Lightwell cannot use it.
    explicit NativeContext(const Binding& current)
        : api(current.api),
          handle(current.context),
          facts(facts_of_current_context()),
          binding(current) {}

    [[nodiscard]] bool has_handle_of_current() const { return current_handle(api) == handle; }

    const Api api;
    void* const handle;
    const ContextFacts facts;
    std::atomic<bool> is_closed = false;

    // The group guards these.
    Binding binding;
    /// Whether the user has had a `Context` for it, and so can be expected to close it.
    bool was_asked_for = false;
    /// Clean-up of what contexts do not share, such as framebuffers.
    std::vector<std::function<void()>> tasks;
};

using detail::NativeContext;

}  // namespace lightwell::gl
