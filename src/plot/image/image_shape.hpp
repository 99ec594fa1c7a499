#pragma once

#include <lightwell/plot/image_options.hpp>

#include "plot/raster.hpp"

namespace lightwell::plot {

/// Finds the rows, columns and channels of a `checked` view. Throws `invalid_argument`.
[[nodiscard]] Raster image_raster(const ArrayView& view, ChannelAxis channel_axis);

/// The value of a colour channel at full brightness.
[[nodiscard]] double full_brightness(DType dtype);

/// Throws `invalid_argument` if the limits, with a colour image's defaults, are out of order.
void check_image_range(const Raster& raster, std::optional<double> vmin,
                       std::optional<double> vmax);

}  // namespace lightwell::plot
