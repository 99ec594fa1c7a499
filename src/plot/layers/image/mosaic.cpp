#include "plot/layers/image/mosaic.hpp"

#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "plot/xy/image_shape.hpp"

namespace lightwell::plot {
namespace {

ChannelAxis channel_axis_of_batch(const Dims& shape, ChannelAxis asked) {
    const auto has_channels = [&](int axis) {
        return shape[axis] == 1 || shape[axis] == 3 || shape[axis] == 4;
    };
    if (asked == ChannelAxis::none) {
        return asked;
    }
    if (asked != ChannelAxis::last && has_channels(1)) {
        return ChannelAxis::first;
    }
    const bool ends_as_kernels_do = asked == ChannelAxis::automatic && shape[2] == shape[3];
    if (asked != ChannelAxis::first && has_channels(3) && !ends_as_kernels_do) {
        return ChannelAxis::last;
    }
    if (asked == ChannelAxis::automatic && has_channels(3)) {
        core::fail(ErrorKind::invalid_argument,
                   "a batch of shape {} may hold kernels or very narrow images; set channel_axis "
                   "to none for {} by {} kernels, or to last for (N, H, W, C)",
                   to_string(shape), shape[0], shape[1]);
    }
    const char* where = asked == ChannelAxis::first ? "second" : "last";
    core::fail(ErrorKind::invalid_argument,
               "a batch of images needs 1, 3 or 4 channels on its {} axis, and the shape is {}; to "
               "show each channel as an image, set channel_axis to none",
               asked == ChannelAxis::automatic ? "second or last" : where, to_string(shape));
}

void check_batch_size(const Dims& shape, const Operand& batch) {
    constexpr double most_images = 1 << 20;
    constexpr double most_elements = 0x1p36;
    // In doubles, as the other axes of an empty batch may be of any length.
    const auto extent = [&](int axis) { return static_cast<double>(batch.shape[axis]); };
    const double images = extent(0) * extent(1);
    if (images > most_images || images * extent(2) * extent(3) > most_elements) {
        core::fail(ErrorKind::too_large,
                   "a batch has at most 2^20 images and 2^36 elements in a channel, and the shape "
                   "is {}",
                   to_string(shape));
    }
}

}  // namespace

Operand batch_operand(const ArrayView& view, ChannelAxis channel_axis) {
    const int rank = view.shape.rank();
    if (rank != 3 && rank != 4) {
        core::fail(ErrorKind::invalid_argument,
                   "a batch of images has the shape (N, C, H, W), (N, H, W, C) or (N, H, W), and "
                   "this one is {}",
                   to_string(view.shape));
    }
    const ChannelAxis channels =
        rank == 4 ? channel_axis_of_batch(view.shape, channel_axis) : ChannelAxis::none;
    // The view's axis for each of the operand's, or -1.
    using Order = std::array<int, 5>;
    const Order order = rank == 3                        ? Order{0, -1, 1, 2, -1}
                        : channels == ChannelAxis::first ? Order{0, -1, 2, 3, 1}
                        : channels == ChannelAxis::last  ? Order{0, -1, 1, 2, 3}
                                                         : Order{0, 1, 2, 3, -1};
    Operand batch{static_cast<const std::byte*>(view.data),
                  view.dtype,
                  {1, 1, 1, 1, 1},
                  {0, 0, 0, 0, 0},
                  view.masked_dtype};
    for (int axis = 0; axis < batch.shape.rank(); ++axis) {
        if (const int given = order.at(axis); given >= 0) {
            batch.shape[axis] = view.shape[given];
            batch.strides[axis] = view.strides[given];
        }
    }
    check_batch_size(view.shape, batch);
    if (view.masked_dtype) {
        // It refuses a mask over elements that are not floats.
        (void)image_raster({view.data, view.dtype, {1, 1}, {0, 0}, {}, view.masked_dtype}, {});
    }
    return batch;
}

Mosaic Mosaic::of(const Operand& batch, int columns, int padding) {
    const Dims& shape = batch.shape;
    const Dims& strides = batch.strides;
    Mosaic mosaic{.first = raster_of({batch.data,
                                      batch.dtype,
                                      {shape[2], shape[3], shape[4]},
                                      {strides[2], strides[3], strides[4]},
                                      batch.masked_dtype}),
                  .count = shape[0] * shape[1],
                  .group_size = std::max<std::int64_t>(shape[1], 1),
                  .group_stride = strides[0],
                  .image_stride = strides[1]};
    if (mosaic.count > 0 && !mosaic.first.empty()) {
        const std::int64_t in_a_row = std::min<std::int64_t>(columns, mosaic.count);
        const int gap = mosaic.count > 1 ? padding : 0;
        mosaic.across = {in_a_row, mosaic.first.columns, gap};
        mosaic.down = {kernel::ceil_div(mosaic.count, in_a_row), mosaic.first.rows, gap};
    }
    return mosaic;
}

}  // namespace lightwell::plot
