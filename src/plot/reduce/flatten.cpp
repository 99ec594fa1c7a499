#include "plot/reduce/flatten.hpp"

#include <algorithm>

#include "kernel/copy_elements.hpp"

namespace lightwell::plot {

Flattened::Flattened(const ArrayView& view)
    : data_(static_cast<const std::byte*>(view.data)), dtype_(view.dtype) {
    if (std::find(view.shape.begin(), view.shape.end(), 0) != view.shape.end()) {
        axes_[0].count = 0;
        return;
    }
    Axes sorted{};
    for (int axis = 0; axis < view.shape.rank(); ++axis) {
        const std::int64_t count = view.shape[axis];
        const std::int64_t stride = count > 1 ? view.strides[axis] : 0;
        data_ += stride < 0 ? (count - 1) * stride : 0;
        sorted.at(axis) = {count, std::abs(stride)};
    }
    std::sort(sorted.begin(), sorted.end(), [](Axis a, Axis b) { return a.stride < b.stride; });
    for (const Axis axis : sorted) {
        Axis& last = axes_.at(std::max(rank_ - 1, 0));
        if (axis.stride == 0) {
            repeats_ *= axis.count;
        } else if (axis.stride == last.stride * last.count) {
            last.count *= axis.count;
        } else {
            axes_.at(rank_++) = axis;
        }
    }
}

Raster Flattened::raster() const {
    // Channels are counted in an int, and the shortest of three axes always fits one.
    std::array<Axis, 3> axes{axes_[0], axes_[1], axes_[2]};
    for (int axis = 1; axis >= 0; --axis) {
        if (axes.at(axis).count < axes[2].count) {
            std::swap(axes.at(axis), axes[2]);
        }
    }
    return {.data = data_,
            .dtype = dtype_,
            .channels = static_cast<int>(std::max<std::int64_t>(axes[2].count, 1)),
            .rows = axes[1].count,
            .columns = axes_[0].count == 0 ? 0 : axes[0].count,
            .row_stride = axes[1].stride,
            .column_stride = axes[0].stride,
            .channel_stride = axes[2].stride};
}

Raster Flattened::gather(const core::Queue& queue, core::WorkMemory& memory) const {
    const std::int64_t size = size_of(dtype_);
    ArrayView from{data_, dtype_, {1, 1, 1, 1, 1, 1, 1, 1}, {0, 0, 0, 0, 0, 0, 0, 0}};
    Dims dense = from.strides;
    std::int64_t count = 1;
    for (int axis = 0; axis < rank_; ++axis) {
        from.shape[axis] = axes_.at(axis).count;
        from.strides[axis] = axes_.at(axis).stride;
        dense[axis] = count * size;
        count *= from.shape[axis];
    }
    memory.reserve(queue, count * size);
    kernel::copy_elements(queue, from, memory.data(), dense);
    return {
        .data = memory.data(), .dtype = dtype_, .rows = 1, .columns = count, .column_stride = size};
}

}  // namespace lightwell::plot
