#pragma once

#include <algorithm>

#include "kernel/for_each_prepared.hpp"
#include "kernel/launch.cuh"
#include "kernel/portable.hpp"

namespace lightwell::kernel {

inline constexpr int prepared_across = 32;
inline constexpr int prepared_down = 8;

template <class Body>
__global__ void __launch_bounds__(prepared_across* prepared_down)
    for_each_prepared_kernel(const Grid grid, const __grid_constant__ Body body) {
    using Prepared = decltype(body.prepare());
    __shared__ alignas(Prepared) unsigned char storage[sizeof(Prepared)];
    auto& prepared = *reinterpret_cast<Prepared*>(storage);
    if (threadIdx.x == 0 && threadIdx.y == 0) {
        prepared = body.prepare();
    }
    __syncthreads();
    const std::int64_t x = std::int64_t{blockIdx.x} * prepared_across + threadIdx.x;
    const std::int64_t rows = std::int64_t{gridDim.y} * prepared_down;
    for (std::int64_t y = blockIdx.y * prepared_down + threadIdx.y;
         x < grid.width && y < grid.height; y += rows) {
        body(prepared, x, y);
    }
}

template <class Body>
void cuda_for_each_prepared(const core::Queue& queue, Grid grid, const Body& body) {
    // About as many as run at once on the largest GPUs, so that few prepare and none waits its
    // turn.
    constexpr std::int64_t wanted_blocks = 1024;
    const auto across = ceil_div<std::int64_t>(grid.width, prepared_across);
    const std::int64_t down = std::min(ceil_div<std::int64_t>(grid.height, prepared_down),
                                       std::max<std::int64_t>(wanted_blocks / across, 1));
    const dim3 blocks(static_cast<unsigned>(across), static_cast<unsigned>(down));
    launch<for_each_prepared_kernel<Body>>(queue, blocks, dim3(prepared_across, prepared_down),
                                           grid, body);
}

}  // namespace lightwell::kernel

/// Builds `for_each_prepared` of a kernel for CUDA. Use it at global scope, once for each kernel.
#define LIGHTWELL_CUDA_PREPARED_KERNEL(...)                               \
    template void lightwell::kernel::cuda_for_each_prepared<__VA_ARGS__>( \
        const lightwell::core::Queue&, lightwell::kernel::Grid, const __VA_ARGS__&)
