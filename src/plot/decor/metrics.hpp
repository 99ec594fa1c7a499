#pragma once

#include <algorithm>
#include <array>

#include <lightwell/plot/size.hpp>

#include "plot/canvas/style.hpp"

namespace lightwell::plot {

/// The sizes of a panel's text and gaps, in pixels. They shrink in steps with its cell, and depend
/// on nothing in it, so all of a frame's panels have the same.
struct Metrics {
    Style style;             ///< The figure's, at a smaller scale.
    int least_text = 0;      ///< Crowded names shrink to this.
    int least_data = 0;      ///< No part stays if it leaves the data less.
    int pad = 0;             ///< Stays clear at each edge of the cell.
    int label_distance = 0;  ///< From the edge of an axis to its labels.
    int bar_distance = 0;
    int bar_width = 0;
    int bar_decimals = 0;  ///< A colour bar has room for −0.00, with so many digits after the dot.

    [[nodiscard]] static Metrics of(const Style& full, Size cell) {
        struct Step {
            double least_width, text, pad, label_distance, bar_distance, bar_width;
            int bar_decimals;
        };
        constexpr std::array<Step, 6> steps{{{560, 13, 8, 9, 14, 16, 4},
                                             {440, 13, 8, 9, 10, 14, 3},
                                             {380, 12, 6, 8, 8, 12, 3},
                                             {300, 11, 4, 7, 6, 9, 2},
                                             {200, 10, 2, 6, 4, 7, 2},
                                             {0, 9, 2, 6, 4, 6, 2}}};
        const double width = std::min(1.0 * cell.width, cell.height * 4.0 / 3) / full.scale;
        const Step& step = *std::ranges::find_if(
            steps, [&](const Step& each) { return each.least_width <= std::max(width, 0.0); });
        const Style style{full.scale * step.text / steps.front().text, full.theme};
        return {style,
                std::min(full.pixels(8), style.label_size()),
                full.pixels(24),
                full.pixels(step.pad),
                std::max(full.pixels(step.label_distance), style.line() + style.tick_length() + 1),
                std::max(full.pixels(step.bar_distance), 2 * style.line() + 1),
                full.pixels(step.bar_width),
                step.bar_decimals};
    }

    /// From the top of the axes up to the baseline of the title, and of the notes beside it.
    [[nodiscard]] int rise() const { return style.pixels(8); }
    [[nodiscard]] int title_height() const { return rise() + style.pixels(14); }
    [[nodiscard]] int note_height() const { return rise() + style.pixels(11); }
    /// What a line of caption adds to a margin, and how far out in that its baseline is.
    [[nodiscard]] int caption_height() const { return style.pixels(21); }
    [[nodiscard]] int caption_baseline() const { return style.pixels(17); }

    friend bool operator==(const Metrics&, const Metrics&) = default;
};

}  // namespace lightwell::plot
