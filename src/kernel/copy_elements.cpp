#include "kernel/copy_elements.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "core/array_layout.hpp"
#include "kernel/for_each.hpp"

namespace lightwell::kernel {
namespace {

/// In runs that are long enough to repay finding their row, and short enough to stay in the cache
/// from one channel to the next.
void copy_on_host(Grid grid, const CopyElements& copy) {
    const std::int64_t run = std::min<std::int64_t>(grid.width, 1024);
    const std::int64_t runs = ceil_div(grid.width, run);
    parallel_for(runs * grid.height, run, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t index = begin; index < end; ++index) {
            const std::int64_t x = index % runs * run;
            copy.copy_run(x, std::min(run, grid.width - x), index / runs);
        }
    });
}

/// Dense rows, as those of a pitched frame are, go in the widest words that fit them all.
void widen_elements(CopyElements& copy) {
    const int size = copy.element_size;
    if (copy.across.from_stride != size || copy.across.to_stride != size) {
        return;
    }
    constexpr std::int64_t widest = 8;
    const std::int64_t bytes = copy.across.count * size;
    std::int64_t offsets = widest | bytes | copy.channels.from_stride | copy.channels.to_stride |
                           reinterpret_cast<std::intptr_t>(copy.from) |
                           reinterpret_cast<std::intptr_t>(copy.to);
    for (const CopyElements::Axis& axis : copy.down) {
        offsets |= axis.from_stride | axis.to_stride;
    }
    if (const int word = 1 << std::countr_zero(static_cast<std::uint64_t>(offsets)); word > size) {
        copy.element_size = word;
        copy.across = {bytes / word, word, word};
    }
}

}  // namespace

void copy_elements(const core::Queue& queue, const ArrayView& from, std::byte* to,
                   const Dims& to_strides) {
    constexpr std::int64_t most_channels = 4;
    const std::int64_t count = core::element_count(from.shape);
    if (count == 0) {
        return;
    }
    CopyElements copy{
        static_cast<const std::byte*>(from.data), to, static_cast<int>(size_of(from.dtype)),
        core::is_aligned(from) && core::is_aligned({to, from.dtype, from.shape, to_strides})};

    std::array<CopyElements::Axis, Dims::max_rank> axes{};
    int rank = 0;
    for (int axis = 0; axis < from.shape.rank(); ++axis) {
        const CopyElements::Axis next{from.shape[axis], from.strides[axis], to_strides[axis]};
        if (next.count > 1) {
            const bool is_channels = next.count <= most_channels && copy.channels.count == 1;
            (is_channels ? copy.channels : axes.at(rank++)) = next;
        }
    }
    // Threads that sit side by side write side by side.
    std::ranges::sort(axes, {}, [](const CopyElements::Axis& axis) {
        return std::pair(axis.count == 1, std::abs(axis.to_stride));
    });
    copy.across = axes.front();
    std::copy(axes.begin() + 1, axes.end(), copy.down.begin());
    copy.last_down = std::max(rank - 2, 0);
    const std::int64_t rows = count / copy.across.count / copy.channels.count;
    widen_elements(copy);
    const Grid grid{copy.across.count, rows};
    queue.is_cuda() ? for_each(queue, grid, copy) : copy_on_host(grid, copy);
}

}  // namespace lightwell::kernel
