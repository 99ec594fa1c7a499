#pragma once

#include "kernel/for_each.hpp"

namespace lightwell::kernel {

/// Defined in reduce.cuh. A .cu file builds it for a kernel with `LIGHTWELL_CUDA_REDUCTION(Body)`.
template <class Body>
void cuda_reduce(const core::Queue& queue, Grid grid, const Body& body);

/// Folds every point of the grid into a result on the queue's device. `Body` is as for `for_each`,
/// with a type `Partial`, which starts out empty and has `merge(other)`; `add(partial, x, y)`; and
/// `publish(partial)`, which joins it to the result atomically, and is called a few times only.
template <class Body>
void reduce([[maybe_unused]] const core::Queue& queue, Grid grid, const Body& body) {
    if (grid.width <= 0 || grid.height <= 0) {
        return;
    }
#if LIGHTWELL_WITH_CUDA
    if (queue.is_cuda()) {
        cuda_reduce(queue, grid, body);
        return;
    }
#endif
    parallel_for(grid.width * grid.height, 1, [&](std::int64_t begin, std::int64_t end) {
        const Body local = body;
        typename Body::Partial partial;
        for (std::int64_t y = begin / grid.width; y * grid.width < end; ++y) {
            const std::int64_t row = y * grid.width;
            const std::int64_t stop = end - row < grid.width ? end - row : grid.width;
            for (std::int64_t x = begin > row ? begin - row : 0; x < stop; ++x) {
                local.add(partial, x, y);
            }
        }
        local.publish(partial);
    });
}

}  // namespace lightwell::kernel
