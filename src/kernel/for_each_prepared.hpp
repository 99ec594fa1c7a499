#pragma once

#include "kernel/for_each.hpp"

namespace lightwell::kernel {

/// Defined in for_each_prepared.cuh. A .cu file builds it for a kernel with
/// `LIGHTWELL_CUDA_PREPARED_KERNEL(Body)`.
template <class Body>
void cuda_for_each_prepared(const core::Queue& queue, Grid grid, const Body& body);

/// As `for_each`, for a kernel whose points all start with the same work on the device's memory.
/// It calls `body(prepared, x, y)` with the plain struct that `body.prepare()` gives, which it
/// makes once for many points.
template <class Body>
void for_each_prepared([[maybe_unused]] const core::Queue& queue, Grid grid, const Body& body) {
    if (grid.width <= 0 || grid.height <= 0) {
        return;
    }
#if LIGHTWELL_WITH_CUDA
    if (queue.is_cuda()) {
        cuda_for_each_prepared(queue, grid, body);
        return;
    }
#endif
    parallel_for(grid.height, grid.width, [&](std::int64_t begin, std::int64_t end) {
        const Body local = body;
        const auto prepared = local.prepare();
        for (std::int64_t y = begin; y < end; ++y) {
            for (std::int64_t x = 0; x < grid.width; ++x) {
                local(prepared, x, y);
            }
        }
    });
}

}  // namespace lightwell::kernel
