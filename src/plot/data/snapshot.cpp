#include "plot/data/snapshot.hpp"

#include "core/array_layout.hpp"
#include "core/trace.hpp"
#include "kernel/for_each.hpp"
#include "plot/data/pack.hpp"

namespace lightwell::plot {
namespace {

std::int64_t room_for(const Raster& array) {
    constexpr std::int64_t alignment = 256;
    const Raster distinct = array.distinct();
    const std::int64_t bytes =
        distinct.rows * distinct.columns * array.channels * size_of(array.dtype);
    return kernel::ceil_div(bytes, alignment) * alignment;
}

void copy_block(const core::Queue& queue, std::byte* to, const std::byte* from,
                std::int64_t bytes) {
    if (queue.is_cuda()) {
        core::copy(queue, to, from, bytes);
        return;
    }
    constexpr std::int64_t chunk = 1 << 20;
    kernel::parallel_for(kernel::ceil_div(bytes, chunk), chunk,
                         [&](std::int64_t begin, std::int64_t end) {
                             core::copy(queue, to + begin * chunk, from + begin * chunk,
                                        std::min(end * chunk, bytes) - begin * chunk);
                         });
}

Raster copy_to(const core::Queue& queue, const Raster& array, std::byte* to) {
    const Raster distinct = array.distinct();
    const std::int64_t size = size_of(array.dtype);
    const std::int64_t plane_bytes = distinct.rows * distinct.columns * size;
    const core::ByteRange range = core::byte_range(array.view());
    const bool aligned = core::is_aligned(array.view());

    Raster copy = array;
    if (aligned && range.end - range.begin <= plane_bytes * array.channels) {
        // No gaps, whatever the order of the axes: one block copy, and the strides still hold.
        copy_block(queue, to, array.data + range.begin, range.end - range.begin);
        copy.data = to - range.begin;
        return copy;
    }

    const bool transpose = reads_better_transposed(distinct);
    const Raster from = transpose ? distinct.transposed() : distinct;
    kernel::for_each(queue, {from.columns, from.rows},
                     Pack{from, to, static_cast<int>(size), aligned});
    const std::int64_t inner = from.columns > 1 ? size : 0;
    const std::int64_t outer = from.rows > 1 ? from.columns * size : 0;
    copy.data = to;
    copy.row_stride = transpose ? inner : outer;
    copy.column_stride = transpose ? outer : inner;
    copy.channel_stride = plane_bytes;
    return copy;
}

}  // namespace

Rasters take_snapshot(const core::Queue& queue, const Rasters& arrays, core::Memory& memory) {
    const core::TraceRange trace("snapshot");
    std::int64_t bytes = 0;
    for (const Raster& array : arrays) {
        bytes += room_for(array);
    }
    // A series that grows with every update must not allocate for each.
    const bool grows_a_little = bytes > memory.size() && bytes < memory.size() + memory.size() / 8;
    memory.reserve(queue, grows_a_little ? bytes + bytes / 8 : bytes);

    Rasters copies = arrays;
    std::byte* to = memory.data();
    for (Raster& array : copies) {
        if (!array.empty()) {
            const std::int64_t room = room_for(array);
            array = copy_to(queue, array, to);
            to += room;
        }
    }
    return copies;
}

}  // namespace lightwell::plot
