#pragma once

#include <exception>
#include <map>
#include <string>

#include <lightwell/core/error.hpp>

#include "plot/data/scene_mutex.hpp"

namespace lightwell::view {

/// The failures of a viewer's frames: what to say of them, and when to try again.
class Setbacks {
public:
    using Clock = plot::Clock;

    /// Call within a handler of the exception. It warns, unless it has of that kind lately.
    void note(const std::exception& failure);
    void note_success();

    [[nodiscard]] bool allows_attempt() const { return Clock::now() >= next_attempt_; }
    /// That of the last attempt; null if that succeeded.
    [[nodiscard]] const std::exception_ptr& failure() const { return failure_; }
    [[nodiscard]] const std::string& reason() const { return reason_; }
    /// Whether that `passes_by_itself`.
    [[nodiscard]] bool will_pass() const { return will_pass_; }

private:
    std::exception_ptr failure_;
    std::string reason_;
    bool will_pass_ = false;
    Clock::duration pause_{};
    Clock::time_point next_attempt_{};
    std::map<ErrorKind, Clock::time_point> last_seen_;
};

/// Whether it is the kind that ends by itself, with nothing for the program to mend.
[[nodiscard]] bool passes_by_itself(const std::exception& failure);

/// That of an `Error`, or the nearest for another exception.
[[nodiscard]] ErrorKind kind_of(const std::exception& failure);

}  // namespace lightwell::view
