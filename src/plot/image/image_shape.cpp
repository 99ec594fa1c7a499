#include "plot/image/image_shape.hpp"

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "kernel/elements.hpp"
#include "plot/color_mapping.hpp"

namespace lightwell {
namespace plot {
namespace {

bool counts_channels(std::int64_t extent) {
    return extent == 1 || extent == 3 || extent == 4;
}

bool channels_come_first(const Dims& shape, ChannelAxis axis) {
    const bool first =
        axis == ChannelAxis::automatic ? !counts_channels(shape[2]) : axis == ChannelAxis::first;
    if (!counts_channels(shape[first ? 0 : 2])) {
        const char* where = first ? "first" : "last";
        core::fail(ErrorKind::invalid_argument,
                   "an image with 3 dimensions needs 1, 3 or 4 channels on its {} axis, and the "
                   "shape is {}",
                   axis == ChannelAxis::automatic ? "first or last" : where, to_string(shape));
    }
    return first;
}

}  // namespace

Raster image_raster(const ArrayView& view, ChannelAxis channel_axis) {
    const int rank = view.shape.rank();
    if (rank != 2 && rank != 3) {
        core::fail(ErrorKind::invalid_argument,
                   "an image has 2 dimensions, or 3 with colour channels, and the shape {} has {}",
                   to_string(view.shape), rank);
    }
    if (rank == 3 && channel_axis == ChannelAxis::none) {
        core::fail(ErrorKind::invalid_argument,
                   "an image without channels has 2 dimensions, and the shape is {}",
                   to_string(view.shape));
    }
    const bool first = rank == 3 && channels_come_first(view.shape, channel_axis);
    const int row = first ? 1 : 0;
    const int channel = first ? 0 : 2;
    return {.data = static_cast<const std::byte*>(view.data),
            .dtype = view.dtype,
            .channels = rank == 3 ? static_cast<int>(view.shape[channel]) : 1,
            .rows = view.shape[row],
            .columns = view.shape[row + 1],
            .row_stride = view.strides[row],
            .column_stride = view.strides[row + 1],
            .channel_stride = rank == 3 ? view.strides[channel] : 0};
}

double full_brightness(DType dtype) {
    if (dtype == DType::boolean || kernel::is_floating_dtype(dtype)) {
        return 1;
    }
    return dtype == DType::uint16 ? 65535 : 255;
}

void check_image_range(const Raster& raster, std::optional<double> vmin,
                       std::optional<double> vmax) {
    check_range(vmin, vmax);
    const double white = vmax.value_or(full_brightness(raster.dtype));
    if (raster.channels > 1 && vmin.value_or(0) > white) {
        core::fail(ErrorKind::invalid_argument,
                   "vmin ({}) is above vmax ({}), which for a {} colour image default to 0 and {}",
                   vmin.value_or(0), white, to_string(raster.dtype), full_brightness(raster.dtype));
    }
}

}  // namespace plot

void check_image(DType dtype, const Dims& shape, const ImageOptions& options) {
    const ArrayView view{nullptr, dtype, shape, core::contiguous_strides(dtype, shape)};
    plot::check_image_range(plot::image_raster(view, options.channel_axis), options.vmin,
                            options.vmax);
}

}  // namespace lightwell
