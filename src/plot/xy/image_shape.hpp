#pragma once

#include <array>
#include <span>

#include <lightwell/plot/image_options.hpp>

#include "plot/data/raster.hpp"

namespace lightwell::plot {

/// Finds the rows, columns and channels of a `checked` view. Throws `invalid_argument`.
[[nodiscard]] Raster image_raster(const ArrayView& view, const ImageOptions& options);

/// The same for `what`, which has exactly `count` components.
[[nodiscard]] Raster component_raster(const ArrayView& view, ChannelAxis axis, int count,
                                      const char* what);

struct ImageInputs {
    static constexpr std::size_t most_planes = 3;

    std::array<Input, most_planes> inputs;  ///< Blank past the arrays that were given.
    Raster outline;  ///< The type and shape of the image that they stand for.
};

/// From one array, or the planes of a camera's frame. Throws `invalid_argument` unless they and the
/// options suit each other, or `too_large`.
[[nodiscard]] ImageInputs image_inputs(std::span<const ArrayView> arrays,
                                       const ImageOptions& options);

/// The value of a colour channel at full brightness.
[[nodiscard]] double full_brightness(DType dtype);
/// The same, but a Bayer frame's colours are in the sensor's bits.
[[nodiscard]] double white_of(const Raster& colors, const ImageOptions& options);

/// Throws `invalid_argument` if the options for colours do not suit each other or the raster.
void check_image_colors(const Raster& raster, const ImageOptions& options);

}  // namespace lightwell::plot
