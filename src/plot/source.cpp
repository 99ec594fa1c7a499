#include "plot/source.hpp"

#include "core/array_layout.hpp"
#include "core/trace.hpp"
#include "kernel/for_each.hpp"
#include "plot/pack.hpp"

namespace lightwell::plot {

void Source::set(const Raster& array, const core::Queue& queue, bool copy, Timeline& timeline) {
    if (copy) {
        timeline.append(queue, [&] { raster_ = snapshot(array, queue); });
    } else {
        raster_ = lent_ = array;
    }
    queue_ = queue;
    is_borrowed_ = !copy;
    ++version_;
}

void Source::begin_frame(const core::Queue& queue) {
    if (!is_borrowed_) {
        return;
    }
    ++version_;
    if (queue != queue_) {
        produced_.record(queue_);
        produced_.order_before(queue);
    }
    // A GPU faults on a misaligned element, so such an array is read through a copy.
    if (queue.is_cuda() && !core::is_aligned(lent_.view())) {
        raster_ = snapshot(lent_, queue);
    }
}

void Source::end_frame(const core::Queue& queue, const Timeline& timeline) const {
    if (is_borrowed_ && queue != queue_) {
        timeline.order_before(queue_);
    }
}

Raster Source::snapshot(const Raster& array, const core::Queue& queue) {
    const core::TraceRange trace("snapshot");
    if (array.empty()) {
        return array;
    }
    const Raster distinct = array.distinct();
    const std::int64_t size = size_of(array.dtype);
    const std::int64_t plane_bytes = distinct.rows * distinct.columns * size;
    const core::ByteRange range = core::byte_range(array.view());
    const std::int64_t range_bytes = range.end - range.begin;
    const bool aligned = core::is_aligned(array.view());

    Raster copy = array;
    if (aligned && range_bytes <= plane_bytes * array.channels) {
        // No gaps, whatever the order of the axes: one block copy, and the strides still hold.
        memory_.reserve(queue, range_bytes);
        core::copy(queue, memory_.data(), array.data + range.begin, range_bytes);
        copy.data = memory_.data() - range.begin;
        return copy;
    }

    memory_.reserve(queue, plane_bytes * array.channels);
    const bool transpose = reads_better_transposed(distinct);
    const Raster from = transpose ? distinct.transposed() : distinct;
    kernel::for_each(queue, {from.columns, from.rows},
                     Pack{from, memory_.data(), static_cast<int>(size), aligned});
    const std::int64_t inner = from.columns > 1 ? size : 0;
    const std::int64_t outer = from.rows > 1 ? from.columns * size : 0;
    copy.data = memory_.data();
    copy.row_stride = transpose ? inner : outer;
    copy.column_stride = transpose ? outer : inner;
    copy.channel_stride = plane_bytes;
    return copy;
}

}  // namespace lightwell::plot
