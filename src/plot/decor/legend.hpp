#pragma once

#include <span>

#include <lightwell/plot/axes_options.hpp>

#include "plot/decor/mark_list.hpp"
#include "plot/layer.hpp"

namespace lightwell::plot {

/// Adds a box in a corner of the axes. Where one column is too short, the text shrinks and takes
/// more. If that would hide too much, the entries that do not fit are counted on the last line.
void add_legend(MarkList& marks, const Style& style, const Rect& axes, Corner corner,
                std::span<const LegendEntry> entries);

}  // namespace lightwell::plot
