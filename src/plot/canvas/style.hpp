#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <lightwell/plot/figure_options.hpp>

#include "plot/canvas/canvas.hpp"

namespace lightwell::plot {

/// The colours and measures of decoration.
struct Style {
    double scale = 1;  ///< Pixels to a unit of layout: 2 on most HiDPI screens.
    Theme theme = Theme::light;

    [[nodiscard]] Pixel background() const {
        return theme == Theme::light ? pack(255, 255, 255, 255) : pack(20, 22, 27, 255);
    }
    [[nodiscard]] Pixel ink() const {
        return theme == Theme::light ? pack(24, 24, 28, 255) : pack(222, 225, 231, 255);
    }

    /// The colour of a panel's nth series, where the user gave none.
    [[nodiscard]] Pixel series_color(std::int64_t index) const {
        constexpr std::array<std::array<Color, 8>, 2> colors{{
            {{{28, 105, 178},
              {226, 112, 16},
              {24, 146, 96},
              {200, 46, 58},
              {128, 88, 184},
              {14, 156, 178},
              {206, 92, 166},
              {128, 118, 36}}},
            {{{92, 168, 244},
              {255, 164, 70},
              {76, 204, 144},
              {250, 110, 116},
              {180, 146, 240},
              {78, 210, 226},
              {240, 146, 206},
              {204, 194, 92}}},
        }};
        return pack(colors[theme == Theme::light ? 0 : 1][index % 8]);
    }

    [[nodiscard]] int pixels(double units) const {
        return std::max(1, static_cast<int>(std::lround(units * scale)));
    }
    [[nodiscard]] int line() const { return pixels(1); }
    [[nodiscard]] int tick_length() const { return pixels(4); }
    [[nodiscard]] int gap() const { return pixels(4); }
    [[nodiscard]] int margin() const { return pixels(12); }
    [[nodiscard]] int label_size() const { return pixels(13); }
    [[nodiscard]] int caption_size() const { return pixels(14); }
    [[nodiscard]] int title_size() const { return pixels(16); }
    /// From the edge of an axis to its labels.
    [[nodiscard]] int label_distance() const { return line() + tick_length() + gap(); }

    friend bool operator==(const Style&, const Style&) = default;
};

}  // namespace lightwell::plot
