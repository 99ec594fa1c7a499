#pragma once

#include <lightwell/plot/image_options.hpp>

#include "plot/color/color_wheel.hpp"

namespace lightwell::plot {

/// Null for a kind of image that shows no angles.
[[nodiscard]] const ColorWheel* wheel_of(ImageKind kind);

}  // namespace lightwell::plot
