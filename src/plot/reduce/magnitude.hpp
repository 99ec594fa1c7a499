#pragma once

#include <cmath>

#include "kernel/elements.hpp"

namespace lightwell::plot {

/// As `hypot`, but with the same bits on every device, and NaN if either is.
LIGHTWELL_PORTABLE double magnitude(double a, double b) {
    const double size = fabs(a) + fabs(b);
    const double scale = size > 0x1p500 ? 0x1p-600 : (size < 0x1p-500 ? 0x1p600 : 1);
    const double inverse = size > 0x1p500 ? 0x1p600 : (size < 0x1p-500 ? 0x1p-600 : 1);
    return sqrt((a * scale) * (a * scale) + (b * scale) * (b * scale)) * inverse;
}

LIGHTWELL_PORTABLE float magnitude(float a, float b) {
    return static_cast<float>(sqrt(double{a} * a + double{b} * b));
}

}  // namespace lightwell::plot
