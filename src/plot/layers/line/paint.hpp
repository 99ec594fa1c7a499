#pragma once

#include <array>

#include "plot/canvas/tint.hpp"
#include "plot/layers/line/coverage.hpp"

namespace lightwell::plot {

/// The alpha with which a series covers a pixel.
LIGHTWELL_PORTABLE float alpha_of_ink(unsigned coverage, Pixel color, float opacity) {
    return static_cast<float>(coverage * alpha_of(color)) / (255 * 255) * opacity;
}

/// Lays the masks' series over each other, later ones on top. Its grid is (group of pixels, row).
struct PaintCoverages {
    Coverages masks;
    std::array<Pixel, Coverages::most> colors;
    float opacity;
    Tint* earlier;  ///< Null, or for each pixel what the series before these came to.
    Canvas canvas;  ///< With no pixels, the result goes to `earlier`.
    int group;      ///< It divides a tile's width. Wide groups pass quickly over blank masks.

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        if (!masks.are_needed()) {
            return;
        }
        const int left = static_cast<int>(x) * group;
        const auto row = static_cast<int>(y);
        std::uint32_t inked = 0;
        for (int series = 0; series < masks.count; ++series) {
            const bool has_ink = masks[series].eight_at(left & -Coverage::tile, row) != 0;
            inked |= static_cast<std::uint32_t>(has_ink) << series;
        }
        if (inked == 0 && (earlier == nullptr || canvas.pixels == nullptr)) {
            return;
        }
        for (int column = left; column < left + group && column < masks.first.width; ++column) {
            const std::int64_t pixel = y * masks.first.width + column;
            Tint tint = earlier != nullptr ? earlier[pixel] : Tint{};
            for (int series = 0; series < Coverages::most && inked >> series != 0; ++series) {
                if ((inked >> series & 1) != 0) {
                    const float alpha =
                        alpha_of_ink(masks[series].at(column, row), colors[series], opacity);
                    tint = Tint::of(colors[series], alpha).over(tint);
                }
            }
            if (canvas.pixels != nullptr) {
                tint.paint(canvas, column, canvas.height - 1 - row);
            } else if (earlier != nullptr) {
                earlier[pixel] = tint;
            }
        }
    }
};

}  // namespace lightwell::plot
