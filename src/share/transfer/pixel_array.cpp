#include "share/transfer/pixel_array.hpp"

#include <limits>

#include "core/array_layout.hpp"
#include "core/errors.hpp"

namespace lightwell::share {
namespace {

constexpr int max_channels = 4;

ChannelAxis choose_axis(const Dims& shape, ChannelAxis asked, bool is_stack) {
    const int rank = shape.rank();
    if (asked != ChannelAxis::automatic) {
        return asked;
    }
    if (rank < 3) {
        return ChannelAxis::none;
    }
    if (shape[rank - 1] <= max_channels) {
        return ChannelAxis::last;
    }
    return rank == 3 && is_stack ? ChannelAxis::none : ChannelAxis::first;
}

}  // namespace

PixelArray as_pixels(const ArrayView& array, const TransferOptions& options, bool is_stack) {
    const ArrayView view = core::checked(array);
    const int rank = view.shape.rank();
    const ChannelAxis axis = choose_axis(view.shape, options.channel_axis, is_stack);
    const int layer_axes = rank - (axis == ChannelAxis::none ? 2 : 3);
    const int channel_axis = axis == ChannelAxis::last ? rank - 1 : layer_axes;
    const auto refuse = [&](ErrorKind kind, std::string_view why) {
        core::fail(kind, "an array of shape {} does not suit a texture: {}", to_string(view.shape),
                   why);
    };
    if (layer_axes < 0 || layer_axes > 1) {
        refuse(ErrorKind::invalid_argument,
               "it needs rows and columns, and may have channels and layers");
    }
    const std::int64_t channels = axis == ChannelAxis::none ? 1 : view.shape[channel_axis];
    if (channels < 1 || channels > max_channels) {
        refuse(ErrorKind::invalid_argument,
               "a pixel has 1 to 4 channels; for layers of one, set the channel axis to none");
    }
    if (options.order == ChannelOrder::bgr && channels < 3) {
        refuse(ErrorKind::invalid_argument, "BGR order needs 3 or 4 channels");
    }
    const auto extent = [&](int index) {
        if (view.shape[index] > std::numeric_limits<int>::max()) {
            refuse(ErrorKind::too_large, "it is too large");
        }
        return static_cast<int>(view.shape[index]);
    };
    const int rows = layer_axes + (axis == ChannelAxis::first ? 1 : 0);
    PixelArray pixels{
        {const_cast<std::byte*>(static_cast<const std::byte*>(view.data)),  // NOLINT(*-const-cast)
         view.strides[rows + 1], view.strides[rows], layer_axes > 0 ? view.strides[0] : 0,
         axis == ChannelAxis::none ? 0 : view.strides[channel_axis],
         static_cast<int>(size_of(view.dtype))},
        view.dtype,
        {.width = extent(rows + 1),
         .height = extent(rows),
         .depth = layer_axes > 0 ? extent(0) : 1},
        static_cast<int>(channels),
        layer_axes > 0,
        core::Queue::of(view)};
    if (options.flip && !pixels.is_empty()) {
        pixels.elements.data += (pixels.size.height - 1) * pixels.elements.y_stride;
        pixels.elements.y_stride = -pixels.elements.y_stride;
    }
    return pixels;
}

PixelArray as_writable_pixels(const MutableArrayView& array, const TransferOptions& options,
                              bool is_stack) {
    const PixelArray pixels = as_pixels(array, options, is_stack);
    for (int axis = 0; axis < array.strides.rank() && !pixels.is_empty(); ++axis) {
        if (array.strides[axis] == 0 && array.shape[axis] > 1) {
            core::fail(ErrorKind::invalid_argument,
                       "cannot write into an array that is broadcast along axis {}", axis);
        }
    }
    return pixels;
}

}  // namespace lightwell::share
