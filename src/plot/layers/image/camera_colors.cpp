#include "plot/layers/image/camera_colors.hpp"

#include <utility>

#include "core/trace.hpp"
#include "kernel/for_each.hpp"
#include "plot/layers/image/camera_kernels.hpp"
#include "plot/xy/frame_shape.hpp"

namespace lightwell::plot {
namespace {

struct YuvPlanes {
    Raster luma;
    ChromaPlane u;
    ChromaPlane v;
};

/// With each two samples of a row as the channels of one column.
Raster in_sample_pairs(Raster plane) {
    if (plane.channels == 1) {
        plane.channels = 2;
        plane.columns /= 2;
        plane.channel_stride = plane.column_stride;
        plane.column_stride *= 2;
    }
    return plane;
}

ChromaPlane chroma_in(const Raster& plane, int channel = 0) {
    return {plane.at(0, 0, channel), 2 * plane.row_stride, plane.row_stride, plane.column_stride};
}

/// From the `first` of the rows that lie two to a row of `folded`.
ChromaPlane folded_chroma(const Raster& folded, std::int64_t first) {
    const auto start = [&](std::int64_t row) {
        return folded.at(row / 2, row % 2 * (folded.columns / 2));
    };
    const std::int64_t half = folded.columns / 2 * folded.column_stride;
    return {start(first), folded.row_stride, first % 2 == 0 ? half : folded.row_stride - half,
            folded.column_stride};
}

YuvPlanes find_yuv_planes(std::span<const Operand> planes, FrameFormat format, std::int64_t rows) {
    Raster luma = raster_of(planes.front());
    if (format == FrameFormat::yuyv) {
        luma = in_sample_pairs(luma);
        ChromaPlane u = chroma_in(luma, 1);
        u.column_stride *= 2;
        ChromaPlane v = u;
        v.data += luma.column_stride;
        return {luma, u, v};
    }
    if (planes.size() == 3) {
        return {luma, chroma_in(raster_of(planes[1])), chroma_in(raster_of(planes[2]))};
    }
    Raster chroma = raster_of(planes.back());
    if (planes.size() == 1) {
        chroma.data = luma.at(rows, 0);
        luma.rows = rows;
    }
    if (format == FrameFormat::i420) {
        return {luma, folded_chroma(chroma, 0), folded_chroma(chroma, rows / 2)};
    }
    chroma = in_sample_pairs(chroma);
    return {luma, chroma_in(chroma, 0), chroma_in(chroma, 1)};
}

template <class Sample>
void convert_frame(const core::Queue& queue, std::span<const Operand> planes,
                   const ImageOptions& options, std::int64_t rows, kernel::Grid patches,
                   CameraTarget target) {
    using enum FrameFormat;
    const FrameFormat format = options.format.value_or(nv12);
    if (is_bayer(format)) {
        if (format == bayer_bggr || format == bayer_gbrg) {
            std::swap(target.planes[0], target.planes[2]);
        }
        const Raster mosaic = raster_of(planes.front());
        if (format == bayer_grbg || format == bayer_gbrg) {
            kernel::for_each(queue, patches, Demosaic<Sample, true>{mosaic, target});
        } else {
            kernel::for_each(queue, patches, Demosaic<Sample, false>{mosaic, target});
        }
        return;
    }
    const YuvEncoding encoding{options.matrix, options.full_range};
    const int bits = options.bits.value_or(8 * int{sizeof(Sample)});
    const auto to_rgb =
        format == p010 ? kernel::YuvToRgb(encoding, 10, 6) : kernel::YuvToRgb(encoding, bits);
    const auto [luma, u, v] = find_yuv_planes(planes, format, rows);
    kernel::for_each(queue, patches,
                     ConvertYuv<Sample>{luma, u, v, format == yuyv ? 0 : 1, to_rgb, target});
}

}  // namespace

const Raster& CameraColors::of(const core::Queue& queue, std::span<const Operand> planes,
                               std::uint64_t version, const ImageOptions& options) {
    converted_.update(version, [&] {
        const core::TraceRange trace("convert frame");
        colors_ = frame_outline(planes, options);
        if (colors_.empty()) {
            return;
        }
        const kernel::Grid patches{
            kernel::ceil_div<std::int64_t>(colors_.columns, camera_patch_columns),
            kernel::ceil_div<std::int64_t>(colors_.rows, camera_patch_rows)};
        colors_.column_stride = size_of(colors_.dtype);
        colors_.row_stride = patches.width * camera_patch_columns * colors_.column_stride;
        colors_.channel_stride = patches.height * camera_patch_rows * colors_.row_stride;
        const std::int64_t plane = colors_.channel_stride;
        memory_.reserve(queue, 3 * plane);
        std::byte* red = memory_.data();
        colors_.data = red;
        const auto convert = colors_.dtype == DType::uint8 ? convert_frame<std::uint8_t>
                                                           : convert_frame<std::uint16_t>;
        convert(queue, planes, options, colors_.rows, patches,
                {{red, red + plane, red + 2 * plane}, colors_.row_stride});
    });
    return colors_;
}

}  // namespace lightwell::plot
