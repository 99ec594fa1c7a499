#include "plot/xy/image_shape.hpp"

#include <array>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "kernel/elements.hpp"
#include "plot/color/color_mapping.hpp"
#include "plot/reduce/percentiles.hpp"
#include "plot/xy/field_frame.hpp"
#include "plot/xy/frame_shape.hpp"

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

Raster with_channels(const ArrayView& view, bool first) {
    if (view.masked_dtype && view.dtype != DType::float32 && view.dtype != DType::float64) {
        core::fail(ErrorKind::invalid_argument,
                   "a masked array is given as float32 or float64, and this one is {}",
                   to_string(view.dtype));
    }
    const int rank = view.shape.rank();
    const int row = first ? 1 : 0;
    const int channel = first ? 0 : 2;
    return {.data = static_cast<const std::byte*>(view.data),
            .dtype = view.dtype,
            .channels = rank == 3 ? static_cast<int>(view.shape[channel]) : 1,
            .rows = view.shape[row],
            .columns = view.shape[row + 1],
            .row_stride = view.strides[row],
            .column_stride = view.strides[row + 1],
            .channel_stride = rank == 3 ? view.strides[channel] : 0,
            .is_masked = view.masked_dtype.has_value(),
            .masked_dtype = view.masked_dtype.value_or(view.dtype)};
}

Operand image_operand(const ArrayView& view, const ImageOptions& options) {
    check_frame_options(options);
    return options.format ? frame_plane(view) : image_raster(view, options).operand();
}

Raster checked_outline(std::span<const Operand> operands, const ImageOptions& options) {
    const Raster outline =
        options.format ? frame_outline(operands, options) : raster_of(operands.front());
    check_image_colors(outline, options);
    return outline;
}

}  // namespace

Raster component_raster(const ArrayView& view, ChannelAxis axis, int count, const char* what) {
    const bool has_components = view.shape.rank() == 3 && axis != ChannelAxis::none;
    const bool first = axis == ChannelAxis::automatic ? has_components && view.shape[2] != count
                                                      : axis == ChannelAxis::first;
    if (!has_components || view.shape[first ? 0 : 2] != count) {
        const char* where = first ? "first" : "last";
        core::fail(ErrorKind::invalid_argument,
                   "{} has 3 dimensions, with {} components on its {} axis, and the shape is {}",
                   what, count, axis == ChannelAxis::automatic ? "first or last" : where,
                   to_string(view.shape));
    }
    return with_channels(view, first);
}

Raster image_raster(const ArrayView& view, const ImageOptions& options) {
    const ChannelAxis channel_axis = options.channel_axis;
    if (options.kind == ImageKind::direction) {
        return component_raster(view, channel_axis, 3, "a field of directions");
    }
    if (options.kind == ImageKind::complex) {
        return component_raster(view, channel_axis, 2, "a complex field");
    }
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
    return with_channels(view, first);
}

ImageInputs image_inputs(std::span<const ArrayView> arrays, const ImageOptions& options) {
    if (arrays.size() > 1 && !options.format) {
        core::fail(ErrorKind::invalid_argument, "an image in several planes needs a format");
    }
    ImageInputs taken;
    std::array<Operand, ImageInputs::most_planes> operands;
    for (std::size_t plane = 0; plane < arrays.size(); ++plane) {
        const ArrayView view = core::checked(arrays[plane]);
        operands.at(plane) = image_operand(view, options);
        taken.inputs.at(plane) = {operands.at(plane), core::Queue::of(view)};
    }
    taken.outline = checked_outline(std::span(operands).first(arrays.size()), options);
    return taken;
}

double full_brightness(DType dtype) {
    if (dtype == DType::boolean || kernel::is_floating_dtype(dtype)) {
        return 1;
    }
    return dtype == DType::uint16 ? 65535 : 255;
}

double white_of(const Raster& colors, const ImageOptions& options) {
    return options.bits && options.format && is_bayer(*options.format)
               ? (1 << *options.bits) - 1
               : full_brightness(colors.users_dtype());
}

void check_image_colors(const Raster& raster, const ImageOptions& options) {
    const auto refuse_if = [](bool is_wrong, const char* reason) {
        if (is_wrong) {
            core::fail(ErrorKind::invalid_argument, "{}", reason);
        }
    };
    const std::optional<double> vmin = options.vmin;
    const std::optional<double> vmax = options.vmax;
    check_range(vmin, vmax, options.norm);
    check_linear_width(options.linear_width);
    check_percentiles(options.percentiles.value_or(Interval{}));
    check_opacity(options.opacity);
    refuse_if(options.norm == Norm::equalize,
              "an image's norm is linear, log, symmetric or symlog; equalize is for densities");
    refuse_if(raster.channels == 2 && options.norm == Norm::symmetric,
              "a magnitude is never negative, so a complex field cannot have a symmetric norm");
    refuse_if(raster.channels > 2 && options.norm != Norm::linear,
              "a norm needs a scalar or a complex field, not colours or directions");
    if (options.kind == ImageKind::direction) {
        refuse_if(vmin || vmax, "a field of directions has no vmin or vmax");
        refuse_if(options.percentiles.has_value(), "a field of directions has no percentiles");
        refuse_if(options.reduction == Reduction::min || options.reduction == Reduction::max,
                  "directions have no min or max; reduce them by mean or nearest");
        refuse_if(options.reduction == Reduction::extreme,
                  "directions have no extreme; reduce them by mean or nearest");
    }
    const double white = vmax.value_or(white_of(raster, options));
    if (raster.channels > 2 && !options.percentiles && vmin.value_or(0) > white) {
        core::fail(ErrorKind::invalid_argument,
                   "vmin ({}) is above vmax ({}), which for a {} colour image default to 0 and {}",
                   vmin.value_or(0), white, to_string(raster.users_dtype()),
                   white_of(raster, options));
    }
}

}  // namespace plot

void check_image(DType dtype, const Dims& shape, const ImageOptions& options) {
    const ArrayView view{nullptr, dtype, shape, core::contiguous_strides(dtype, shape)};
    plot::checked_outline(std::array{plot::image_operand(view, options)}, options);
    (void)plot::FieldFrame(options.extent, options.origin);
}

}  // namespace lightwell
