#pragma once

#include <lightwell/core/array.hpp>
#include <lightwell/plot/size.hpp>

namespace bench {

/// The time in microseconds for `GL_POINTS` to clear a framebuffer and draw one pixel for each
/// point of the unit square, from a vertex buffer that already holds them. Throws `unavailable`.
[[nodiscard]] double gl_points_time(const lightwell::Array& x, const lightwell::Array& y,
                                    lightwell::Size size);

}  // namespace bench
