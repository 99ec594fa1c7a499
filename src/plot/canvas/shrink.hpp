#pragma once

#include "plot/canvas/canvas.hpp"

namespace lightwell::plot {

/// Makes each pixel the mean of a square of an opaque frame's. Past an edge, the last repeats.
struct ShrinkFrame {
    Canvas from;
    Canvas to;
    int side;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const auto count = static_cast<unsigned>(side * side);
        unsigned red = count / 2;
        unsigned green = count / 2;
        unsigned blue = count / 2;
        for (std::int64_t row = y * side; row < (y + 1) * side; ++row) {
            for (std::int64_t column = x * side; column < (x + 1) * side; ++column) {
                const Pixel pixel = from.at(column < from.width ? column : from.width - 1,
                                            row < from.height ? row : from.height - 1);
                red += pixel & 0xFFU;
                green += pixel >> 8 & 0xFFU;
                blue += pixel >> 16 & 0xFFU;
            }
        }
        to.at(x, y) = pack(red / count, green / count, blue / count, 255);
    }
};

}  // namespace lightwell::plot
