#pragma once

#include <chrono>
#include <future>

#include "gl/binding.hpp"

namespace lightwell::test {

/// A wait that lasts this long has failed.
inline constexpr std::chrono::seconds long_enough{20};

/// An EGL or GLX context as a user makes one, of the same kind as the current one. Lightwell does
/// not hear of it until it is used.
class UsersContext {
public:
    enum class Sharing : std::uint8_t { with_current, none };

    explicit UsersContext(Sharing sharing = Sharing::with_current);
    /// Closes it in Lightwell, and destroys it.
    ~UsersContext();
    UsersContext(const UsersContext&) = delete;
    UsersContext& operator=(const UsersContext&) = delete;

    /// Runs `action` with it current on this thread.
    template <class Action>
    auto run(const Action& action) const {
        const Current current(binding_);
        return action();
    }

    /// Starts `action` with it current on a new thread.
    template <class Action>
    [[nodiscard]] auto start(Action action) const {
        return std::async(std::launch::async, [this, action] { return run(action); });
    }

    [[nodiscard]] gl::Context introduce() const { return run(gl::Context::current); }

private:
    class Current {
    public:
        explicit Current(const gl::Binding& binding) { gl::rebind(previous_, binding); }
        ~Current() { gl::rebind(gl::current_binding(), previous_); }
        Current(const Current&) = delete;
        Current& operator=(const Current&) = delete;

    private:
        gl::Binding previous_ = gl::current_binding();
    };

    gl::Binding binding_ = gl::current_binding();
};

/// Starts `action` on a new thread, which has no context.
template <class Action>
[[nodiscard]] auto start_thread(Action action) {
    return std::async(std::launch::async, action);
}

}  // namespace lightwell::test
