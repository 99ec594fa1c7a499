#pragma once

#include <lightwell/plot/scatter_options.hpp>

#include "plot/color/color_mapping.hpp"
#include "plot/layers/scatter/markers.hpp"

namespace lightwell::plot {

/// Whether a point whose value is NaN is drawn.
[[nodiscard]] bool shows_bad_values(const Colormap& colormap);

/// Which kinds of markers there may be, as far as is known without reading the points.
[[nodiscard]] Opacities opacities_of(const MarkerColors& colors, const Colormap& colormap);

/// With classes it has a colour for each. Throws if the other options do not go with them.
[[nodiscard]] ColorMapping color_mapping_of(const ScatterOptions& options);

[[noreturn]] void refuse_range_of_classes();

}  // namespace lightwell::plot
