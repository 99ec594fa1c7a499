#pragma once

#include <chrono>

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

}  // namespace lightwell::view
