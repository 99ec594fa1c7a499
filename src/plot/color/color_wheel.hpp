#pragma once

#include <array>

#include "plot/canvas/canvas.hpp"

namespace lightwell::plot {

/// The key to a layer that shows angles as hues.
struct ColorWheel {
    /// The colour at a point of the unit disc.
    Pixel (*color_at)(double x, double y);
    /// At +x, +y, -x and -y; empty for none. Those along x have room for one letter.
    std::array<const char*, 4> labels;
    /// Its x and y are the panel's, so it turns over with the limits.
    bool follows_axes;
};

}  // namespace lightwell::plot
