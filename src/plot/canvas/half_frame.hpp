#pragma once

#include <cstdint>

#include "kernel/float16.hpp"
#include "plot/canvas/canvas.hpp"

namespace lightwell::plot {

/// Turns a frame into RGBA16F, with each channel from 0 to 1.
struct ToHalfFrame {
    Canvas from;
    std::uint64_t* to;
    std::int64_t pitch;  ///< In pixels.

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        std::uint64_t pixel = 0;
        for (int channel = 0; channel < 4; ++channel) {
            const unsigned level = from.at(x, y) >> 8 * channel & 0xFFU;
            // Every level but 0 is a normal float16, so only the exponent's bias differs.
            const auto bits =
                kernel::bit_cast<std::uint64_t>(kernel::round_to_float16(level / 255.0));
            pixel |= (level == 0 ? 0 : (bits >> 42) - (1008U << 10)) << 16 * channel;
        }
        to[y * pitch + x] = pixel;
    }
};

}  // namespace lightwell::plot
