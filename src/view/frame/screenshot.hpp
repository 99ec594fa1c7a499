#pragma once

#include <string>

#include "view/frame/frame_source.hpp"

namespace lightwell::view {

/// Draws the figure into a new PNG in the working directory, named after the time, and returns a
/// line for the user: the name, or what went wrong. The figure must not be locked.
[[nodiscard]] std::string save_screenshot(FrameSource& source, Size size,
                                          const plot::FrameOptions& options);

}  // namespace lightwell::view
