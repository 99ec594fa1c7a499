#include "plot/xy/frame_shape.hpp"

#include <algorithm>
#include <string>

#include "core/errors.hpp"

namespace lightwell::plot {
namespace {

struct FrameSize {
    std::int64_t rows;
    std::int64_t columns;
};

std::string shape_of_plane(const Raster& plane) {
    return to_string(plane.channels > 1 ? Dims{plane.rows, plane.columns, plane.channels}
                                        : Dims{plane.rows, plane.columns});
}

void require_plane(bool is_right, const char* rule, const Raster& plane) {
    if (!is_right) {
        core::fail(ErrorKind::invalid_argument, "{}, and the shape is {}", rule,
                   shape_of_plane(plane));
    }
}

FrameSize size_of_one_array(const Raster& all, FrameFormat format) {
    if (is_bayer(format)) {
        require_plane(all.channels == 1 && (all.empty() || (all.rows > 1 && all.columns > 1)),
                      "a Bayer frame has shape (H, W), with at least 2 of each", all);
        return {all.rows, all.columns};
    }
    if (format == FrameFormat::yuyv) {
        const std::int64_t samples = all.columns * all.channels;
        require_plane(all.channels <= 2 && samples % 4 == 0,
                      "a YUYV frame has shape (H, W, 2) or (H, 2W), with an even W", all);
        return {all.rows, samples / 2};
    }
    require_plane(all.channels == 1 && all.rows % 3 == 0 && all.columns % 2 == 0,
                  "an NV12, I420 or P010 frame has shape (3H/2, W), with an even H and W, unless "
                  "its planes are given apart",
                  all);
    return {all.rows / 3 * 2, all.columns};
}

FrameSize size_of_planes(std::span<const Operand> planes, FrameFormat format) {
    const bool has_pairs = format == FrameFormat::nv12 || format == FrameFormat::p010;
    if (planes.size() != (has_pairs ? 2U : format == FrameFormat::i420 ? 3U : 1U)) {
        core::fail(ErrorKind::invalid_argument,
                   "a frame is one array, or 2 planes in NV12 and P010, or 3 in I420, and this one "
                   "has {}",
                   planes.size());
    }
    const Raster luma = raster_of(planes.front());
    require_plane(luma.channels == 1, "a frame's plane of Y has shape (H, W)", luma);
    const FrameSize half{(luma.rows + 1) / 2, (luma.columns + 1) / 2};
    const int each = has_pairs ? 2 : 1;
    for (const Operand& plane : planes.subspan(1)) {
        const Raster chroma = raster_of(plane);
        if (chroma.dtype != luma.dtype) {
            core::fail(ErrorKind::invalid_argument,
                       "a frame's planes have one element type, and these have {} and {}",
                       to_string(luma.dtype), to_string(chroma.dtype));
        }
        if (chroma.rows != half.rows || chroma.channels > each ||
            chroma.columns * chroma.channels != half.columns * each) {
            core::fail(
                ErrorKind::invalid_argument,
                "beside Y of shape {}, a plane of chroma has shape {}, and this one has {}",
                shape_of_plane(luma),
                shape_of_plane({.channels = each, .rows = half.rows, .columns = half.columns}),
                shape_of_plane(chroma));
        }
    }
    return {luma.rows, luma.columns};
}

DType sample_type(DType given, const ImageOptions& options) {
    if (options.format == FrameFormat::p010) {
        // Libraries that lack uint16 hold its bits as int16.
        if (given != DType::uint16 && given != DType::int16) {
            core::fail(ErrorKind::invalid_argument,
                       "a P010 frame is uint16 or int16, and this one is {}", to_string(given));
        }
        return DType::uint16;
    }
    if (given != DType::uint8 && given != DType::uint16) {
        core::fail(ErrorKind::invalid_argument,
                   "a camera's frame is uint8 or uint16, and this one is {}", to_string(given));
    }
    if (given == DType::uint8 && options.bits.value_or(8) > 8) {
        core::fail(ErrorKind::invalid_argument,
                   "a frame of {} bits has a uint16 for each sample, and this one is uint8",
                   options.bits.value_or(8));
    }
    return given;
}

}  // namespace

void check_frame_options(const ImageOptions& options) {
    const auto refuse_if = [](bool is_wrong, const char* reason) {
        if (is_wrong) {
            core::fail(ErrorKind::invalid_argument, "{}", reason);
        }
    };
    const std::optional<FrameFormat> format = options.format;
    refuse_if((!format || is_bayer(*format)) &&
                  (options.matrix != YuvEncoding{}.matrix || options.full_range),
              "matrix and full_range need the format nv12, i420, p010 or yuyv");
    refuse_if(options.bits && !format, "bits needs a format; for another image, give vmax");
    refuse_if(options.bits && format == FrameFormat::p010,
              "a P010 frame takes no bits, as it has the high 10; for the low ones, give nv12");
    if (const int bits = options.bits.value_or(8); bits < 8 || bits > 16) {
        core::fail(ErrorKind::invalid_argument, "bits is from 8 to 16, not {}", bits);
    }
    refuse_if(format && (options.kind != ImageKind::automatic ||
                         options.channel_order != ChannelOrder::rgb ||
                         options.channel_axis != ChannelAxis::automatic),
              "a frame with a format takes no kind, channel_order or channel_axis");
}

Operand frame_plane(const ArrayView& view) {
    const Dims& shape = view.shape;
    const Dims& strides = view.strides;
    const auto* data = static_cast<const std::byte*>(view.data);
    if (shape.rank() == 2) {
        return {data, view.dtype, {shape[0], shape[1], 1}, {strides[0], strides[1], 0}};
    }
    if (shape.rank() == 3 && (shape[2] == 1 || shape[2] == 2)) {
        return Operand::of(view);
    }
    if (shape.rank() == 3 && shape[0] == 1) {
        return {data, view.dtype, {shape[1], shape[2], 1}, {strides[1], strides[2], 0}};
    }
    core::fail(ErrorKind::invalid_argument,
               "a frame with a format has 2 dimensions, or 3 with 1 or 2 channels, and the shape "
               "is {}",
               to_string(shape));
}

Raster frame_outline(std::span<const Operand> planes, const ImageOptions& options) {
    constexpr std::int64_t most_pixels = 1 << 28;
    const FrameFormat format = options.format.value_or(FrameFormat::nv12);
    const DType dtype = sample_type(planes.front().dtype, options);
    const auto [rows, columns] = planes.size() == 1
                                     ? size_of_one_array(raster_of(planes.front()), format)
                                     : size_of_planes(planes, format);
    if (columns > most_pixels / std::max<std::int64_t>(rows, 1) || rows > most_pixels) {
        core::fail(ErrorKind::too_large,
                   "a frame with a format has at most {} pixels, and this one has {} by {}",
                   most_pixels, columns, rows);
    }
    // No stride is 0, since a frame's colours may vary along an axis that a plane is broadcast on.
    const std::int64_t size = size_of(dtype);
    return {nullptr, dtype, 3, rows, columns, 3 * size * columns, 3 * size, size};
}

}  // namespace lightwell::plot
