#pragma once

#include <cstdint>

#include "plot/canvas.hpp"

namespace lightwell::plot {

/// Turns a frame into the Y, Cb and Cr planes of a JPEG, one after another. Each thread takes four
/// pixels of a row, and past its end repeats the last.
struct ToJpegPlanes {
    Canvas from;
    std::uint32_t* planes;
    std::int64_t pitch;  ///< In words.

    LIGHTWELL_PORTABLE void operator()(std::int64_t word, std::int64_t y) const {
        std::uint32_t luma = 0;
        std::uint32_t blueness = 0;
        std::uint32_t redness = 0;
        for (int index = 0; index < 4; ++index) {
            const std::int64_t x = word * 4 + index;
            const Pixel pixel = from.at(x < from.width ? x : from.width - 1, y);
            const std::uint32_t red = pixel & 0xFFU;
            const std::uint32_t green = pixel >> 8 & 0xFFU;
            const std::uint32_t blue = pixel >> 16 & 0xFFU;
            // JFIF's weights in units of 2^-16, rounded so that nothing passes 255.
            constexpr std::uint32_t half = 32767;
            constexpr std::uint32_t grey = (128U << 16) + half;
            luma |= (half + 19595 * red + 38470 * green + 7471 * blue) >> 16 << 8 * index;
            blueness |= (grey + 32768 * blue - 11059 * red - 21709 * green) >> 16 << 8 * index;
            redness |= (grey + 32768 * red - 27439 * green - 5329 * blue) >> 16 << 8 * index;
        }
        planes[y * pitch + word] = luma;
        planes[(from.height + y) * pitch + word] = blueness;
        planes[(2 * std::int64_t{from.height} + y) * pitch + word] = redness;
    }
};

}  // namespace lightwell::plot
