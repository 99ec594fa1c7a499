#pragma once

#include <algorithm>
#include <cmath>

#include "plot/canvas.hpp"

namespace lightwell::plot {

/// The colours and measures of decoration.
struct Style {
    double scale = 1;  ///< Pixels to a unit of layout: 2 on most HiDPI screens.
    Pixel background = pack(255, 255, 255, 255);
    Pixel ink = pack(24, 24, 28, 255);

    [[nodiscard]] int pixels(double units) const {
        return std::max(1, static_cast<int>(std::lround(units * scale)));
    }
    [[nodiscard]] int line() const { return pixels(1); }
    [[nodiscard]] int tick_length() const { return pixels(4); }
    [[nodiscard]] int gap() const { return pixels(4); }
    [[nodiscard]] int margin() const { return pixels(12); }
    [[nodiscard]] int label_size() const { return pixels(13); }
    [[nodiscard]] int title_size() const { return pixels(16); }
    /// From the edge of an axis to its labels.
    [[nodiscard]] int label_distance() const { return line() + tick_length() + gap(); }

    friend bool operator==(const Style&, const Style&) = default;
};

}  // namespace lightwell::plot
