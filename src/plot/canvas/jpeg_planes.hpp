#pragma once

#include <cstdint>

#include "plot/canvas/canvas.hpp"

namespace lightwell::plot {

/// Turns a frame into the Y, Cb and Cr planes of a JPEG, which all have room for the frame's size.
/// Each thread makes four samples of a row in each.
struct ToJpegPlanes {
    Canvas from;
    std::uint32_t* planes;
    std::int64_t pitch;  ///< In words.
    bool halves_color;   ///< Cb and Cr then have a sample for each square of four pixels.

    /// Past an edge, the last pixel repeats.
    [[nodiscard]] LIGHTWELL_PORTABLE Pixel at(std::int64_t x, std::int64_t y) const {
        return from.at(x < from.width ? x : from.width - 1, y < from.height ? y : from.height - 1);
    }

    /// JFIF's weights are in units of 2^-16.
    [[nodiscard]] LIGHTWELL_PORTABLE static int weigh(Pixel pixel, int red, int green, int blue) {
        return red * static_cast<int>(pixel & 0xFFU) +
               green * static_cast<int>(pixel >> 8 & 0xFFU) +
               blue * static_cast<int>(pixel >> 16 & 0xFFU);
    }

    /// Rounds a half down, so that nothing passes 255.
    [[nodiscard]] LIGHTWELL_PORTABLE static std::uint32_t level(int weighed, int zero) {
        return static_cast<std::uint32_t>(weighed + (zero << 16) + 32767) >> 16;
    }

    LIGHTWELL_PORTABLE void operator()(std::int64_t word, std::int64_t y) const {
        std::uint32_t luma = 0;
        for (int index = 0; index < 4; ++index) {
            luma |= level(weigh(at(word * 4 + index, y), 19595, 38470, 7471), 0) << 8 * index;
        }
        planes[y * pitch + word] = luma;

        const int side = halves_color ? 2 : 1;
        if (word * 4 * side >= from.width || y * side >= from.height) {
            return;
        }
        std::uint32_t blueness = 0;
        std::uint32_t redness = 0;
        for (int index = 0; index < 4; ++index) {
            int blue = 0;
            int red = 0;
            for (int corner = 0; corner < 4; ++corner) {
                const Pixel pixel =
                    at((word * 4 + index) * side + corner % side, y * side + corner / 2 % side);
                blue += weigh(pixel, -11059, -21709, 32768);
                red += weigh(pixel, 32768, -27439, -5329);
            }
            blueness |= level(blue / 4, 128) << 8 * index;
            redness |= level(red / 4, 128) << 8 * index;
        }
        planes[(from.height + y) * pitch + word] = blueness;
        planes[(2 * std::int64_t{from.height} + y) * pitch + word] = redness;
    }
};

}  // namespace lightwell::plot
