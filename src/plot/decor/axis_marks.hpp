#pragma once

#include "plot/canvas/style.hpp"
#include "plot/decor/mark_list.hpp"
#include "plot/xy/viewport.hpp"

namespace lightwell::plot {

/// The room for a tick's label. It does not depend on the limits, so a live picture holds still
/// and neighbouring panels line up.
[[nodiscard]] int tick_label_room(MarkList& marks, const Style& style);

struct AxisCaption {
    std::string_view text;
    bool counts = false;  ///< Ticks are whole numbers.
};

/// Adds the ticks, their labels and the caption below the axes.
void add_x_axis(MarkList& marks, const Style& style, const Viewport& viewport, AxisCaption caption);

/// The same, to their left.
void add_y_axis(MarkList& marks, const Style& style, const Viewport& viewport, AxisCaption caption);

}  // namespace lightwell::plot
