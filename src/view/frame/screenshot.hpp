#pragma once

#include <string>

#include "plot/scene.hpp"

namespace lightwell::view {

/// Draws the scene into a new PNG in the working directory, named after the time, and returns a
/// line for the user: the name, or what went wrong. The scene must not be locked.
[[nodiscard]] std::string save_screenshot(plot::Scene& scene, Size size,
                                          const plot::FrameOptions& options);

}  // namespace lightwell::view
