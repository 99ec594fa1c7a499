#pragma once

#include <cstdint>

#include "core/queue.hpp"
#include "kernel/parallel.hpp"

namespace lightwell::kernel {

/// The index space of a kernel. Neighbours in x should be neighbours in memory.
struct Grid {
    std::int64_t width = 0;
    std::int64_t height = 1;
};

/// Defined in for_each.cuh. A .cu file builds it for a kernel with `LIGHTWELL_CUDA_KERNEL(Body)`.
template <class Body>
void cuda_for_each(const core::Queue& queue, Grid grid, const Body& body);

/// Calls `body(x, y)` for every point of the grid, in any order, on the queue's device. `Body` is
/// a plain struct of pointers and parameters with a `LIGHTWELL_PORTABLE` call operator.
template <class Body>
void for_each([[maybe_unused]] const core::Queue& queue, Grid grid, const Body& body) {
    if (grid.width <= 0 || grid.height <= 0) {
        return;
    }
#if LIGHTWELL_WITH_CUDA
    if (queue.is_cuda()) {
        cuda_for_each(queue, grid, body);
        return;
    }
#endif
    parallel_for(grid.width * grid.height, 1, [&](std::int64_t begin, std::int64_t end) {
        // A local copy cannot alias what the kernel writes, so its fields stay in registers.
        const Body local = body;
        for (std::int64_t y = begin / grid.width; y * grid.width < end; ++y) {
            const std::int64_t row = y * grid.width;
            const std::int64_t stop = end - row < grid.width ? end - row : grid.width;
            for (std::int64_t x = begin > row ? begin - row : 0; x < stop; ++x) {
                local(x, y);
            }
        }
    });
}

}  // namespace lightwell::kernel
