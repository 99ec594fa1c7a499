#pragma once

#include <span>

#include <lightwell/plot/image_options.hpp>

#include "plot/data/raster.hpp"

namespace lightwell::plot {

[[nodiscard]] constexpr bool is_bayer(FrameFormat format) {
    return format >= FrameFormat::bayer_rggb;
}

/// Throws `invalid_argument` if the options for a camera's frames contradict the others.
void check_frame_options(const ImageOptions& options);

/// One of a frame's planes, with rows, columns and channels, from a `checked` view. Throws
/// `invalid_argument`.
[[nodiscard]] Operand frame_plane(const ArrayView& view);

/// The type and shape of the colour image that the planes stand for in the options' format, without
/// data. Throws `invalid_argument` if they are no such frame, or `too_large`.
[[nodiscard]] Raster frame_outline(std::span<const Operand> planes, const ImageOptions& options);

}  // namespace lightwell::plot
