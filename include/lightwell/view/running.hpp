#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <lightwell/core/array.hpp>

namespace lightwell {

/// A view of a figure that is open in one of this user's processes on this machine.
struct RunningView {
    std::string name;  ///< Several may have the same. It can hold any byte but 0.
    int process = 0;
    int number = 0;     ///< It tells apart the views of one process.
    std::string place;  ///< "browser", "notebook", "window" or "headless".
    std::string url;    ///< With its token. Empty unless it is in a browser.
    std::string entry;  ///< Where `take_picture` finds it.
};

/// What `lightwell list` prints, by process and number. It waits for no process, and removes what
/// dead ones have left. Throws `io` if the folder of views is not private, or cannot be read.
[[nodiscard]] std::vector<RunningView> running_views();

/// Has the view draw its figure, and waits for that: uint8 of shape (height, width, 4) on the CPU,
/// at the figure's own size, or smaller in proportion past 2^24 pixels. Throws `unavailable` if the
/// view has closed, cannot draw, or has not answered within `timeout`; and as `running_views` does.
[[nodiscard]] Array take_picture(const RunningView& view,
                                 std::chrono::duration<double> timeout = std::chrono::seconds(10));

}  // namespace lightwell
