#pragma once

#include <cstdint>

#include <lightwell/plot/color.hpp>

#include "kernel/portable.hpp"
#include "plot/canvas/geometry.hpp"

namespace lightwell::plot {

/// A `Color` as one word, so that it moves in one access.
using Pixel = std::uint32_t;

LIGHTWELL_PORTABLE constexpr Pixel pack(unsigned red, unsigned green, unsigned blue,
                                        unsigned alpha) {
    return red | green << 8 | blue << 16 | alpha << 24;
}

LIGHTWELL_PORTABLE constexpr Pixel pack(Color color) {
    return pack(color.red, color.green, color.blue, color.alpha);
}

LIGHTWELL_PORTABLE constexpr unsigned alpha_of(Pixel pixel) {
    return pixel >> 24;
}

/// Scales the pixel's alpha by `coverage`, from 0 to 255.
LIGHTWELL_PORTABLE constexpr Pixel with_coverage(Pixel pixel, unsigned coverage) {
    return (pixel & 0xFFFFFFU) | (alpha_of(pixel) * coverage + 127) / 255 << 24;
}

/// `top` over `bottom`, in integers, so that every device gives the same bytes.
LIGHTWELL_PORTABLE constexpr Pixel over(Pixel top, Pixel bottom) {
    const unsigned top_weight = alpha_of(top) * 255;
    const unsigned bottom_weight = alpha_of(bottom) * (255 - alpha_of(top));
    const unsigned total = top_weight + bottom_weight;
    if (top_weight == 0) {
        return bottom;
    }
    Pixel result = (total + 127) / 255 << 24;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        const unsigned sum =
            (top >> shift & 0xFFU) * top_weight + (bottom >> shift & 0xFFU) * bottom_weight;
        result |= (sum + total / 2) / total << shift;
    }
    return result;
}

/// Pixels on the device that draws them, row 0 at the top.
struct Canvas {
    Pixel* pixels = nullptr;
    std::int64_t pitch = 0;  ///< In pixels.
    int width = 0;
    int height = 0;

    [[nodiscard]] LIGHTWELL_PORTABLE Pixel& at(std::int64_t x, std::int64_t y) const {
        return pixels[y * pitch + x];
    }

    LIGHTWELL_PORTABLE void blend(std::int64_t x, std::int64_t y, Pixel pixel) const {
        at(x, y) = alpha_of(pixel) == 255 ? pixel : over(pixel, at(x, y));
    }

    [[nodiscard]] Rect bounds() const { return {0, 0, width, height}; }

    /// `rect` must lie within the canvas.
    [[nodiscard]] Canvas part(const Rect& rect) const {
        return {pixels + rect.y * pitch + rect.x, pitch, rect.width, rect.height};
    }
};

struct FillCanvas {
    Canvas canvas;
    Pixel color;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        canvas.at(x, y) = color;
    }
};

}  // namespace lightwell::plot
