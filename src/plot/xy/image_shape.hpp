#pragma once

#include <lightwell/plot/image_options.hpp>

#include "plot/data/raster.hpp"

namespace lightwell::plot {

/// Finds the rows, columns and channels of a `checked` view. Throws `invalid_argument`.
[[nodiscard]] Raster image_raster(const ArrayView& view, const ImageOptions& options);

/// The same for `what`, which has exactly `count` components.
[[nodiscard]] Raster component_raster(const ArrayView& view, ChannelAxis axis, int count,
                                      const char* what);

/// The value of a colour channel at full brightness.
[[nodiscard]] double full_brightness(DType dtype);

/// Throws `invalid_argument` if the options for colours do not suit each other or the raster.
void check_image_colors(const Raster& raster, const ImageOptions& options);

}  // namespace lightwell::plot
