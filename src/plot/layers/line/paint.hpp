#pragma once

#include <array>

#include "plot/canvas/tint.hpp"
#include "plot/layers/line/coverage.hpp"

namespace lightwell::plot {

/// Lays the masks' series over each other, later ones on top. Its grid is (group of pixels, row).
struct PaintCoverages {
    Coverages masks;
    std::array<Pixel, Coverages::most> colors;
    float opacity;
    Tint* earlier;  ///< Null, or for each pixel what the series before these came to.
    Canvas canvas;  ///< With no pixels, the result goes to `earlier`.
    int group;      ///< It divides a tile's width. Wide groups pass quickly over blank masks.

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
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
                    const unsigned ink = masks[series].at(column, row) * alpha_of(colors[series]);
                    const float alpha = static_cast<float>(ink) / (255 * 255) * opacity;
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
