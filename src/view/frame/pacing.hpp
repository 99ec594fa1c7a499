#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace lightwell::view {

/// Whether a viewer that draws once in each `frame_period` wants an update at `now`.
///
/// The program's loop asks only between its steps. So it is due at a clock's ticks, as the delays
/// would add up if each period began with an update; and that clock is a little fast.
[[nodiscard]] inline bool is_update_due(std::chrono::steady_clock::time_point now,
                                        std::chrono::steady_clock::time_point last_update,
                                        std::chrono::steady_clock::duration frame_period) {
    const auto period = frame_period * 49 / 50;
    return now.time_since_epoch() / period != last_update.time_since_epoch() / period &&
           now - last_update >= period / 2;
}

/// Spaces frames a period apart on average, and lets one come early after one that was late.
class Pacer {
public:
    using Clock = std::chrono::steady_clock;

    /// A frame that comes early by `advance` puts off the next.
    [[nodiscard]] bool is_due(Clock::duration advance = {}) const {
        return Clock::now() + advance >= next_;
    }
    void wait() const { std::this_thread::sleep_until(next_); }
    void count_frame(Clock::duration period, Clock::time_point start = Clock::now()) {
        next_ = std::max(next_ + period, start + period / 2);
    }

private:
    Clock::time_point next_;
};

}  // namespace lightwell::view
