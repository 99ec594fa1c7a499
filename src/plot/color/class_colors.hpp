#pragma once

#include <cstddef>

#include <lightwell/plot/colormap.hpp>

namespace lightwell::plot {

/// A table with a colour for each of `count` classes, and the colormap's extremes.
///
/// The default colormap stands for a palette whose first colours are the same for any count. A
/// short table is taken in order, and then again from its start. A long one is spread evenly.
[[nodiscard]] Colormap class_colors(const Colormap& colormap, std::size_t count);

}  // namespace lightwell::plot
