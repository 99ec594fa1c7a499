#pragma once

#include <algorithm>

#include "kernel/for_each.hpp"
#include "kernel/launch.cuh"
#include "kernel/portable.hpp"

namespace lightwell::kernel {

inline constexpr int for_each_threads = 256;

template <class Body>
__global__ void __launch_bounds__(for_each_threads)
    for_each_kernel(const Grid grid, const __grid_constant__ Body body) {
    const std::int64_t x = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (x >= grid.width) {
        return;
    }
    const std::int64_t rows = std::int64_t{gridDim.y} * blockDim.y;
    for (std::int64_t y = blockIdx.y * blockDim.y + threadIdx.y; y < grid.height; y += rows) {
        body(x, y);
    }
}

template <class Body>
void cuda_for_each(const core::Queue& queue, Grid grid, const Body& body) {
    constexpr std::int64_t max_blocks_in_y = 65535;
    // Blocks are 32 x 8, which also keeps a transposed read in cache, unless the grid is thinner.
    std::int64_t across = grid.height >= 8 ? 32 : for_each_threads;
    while (across / 2 >= grid.width) {
        across /= 2;
    }
    const std::int64_t down = for_each_threads / across;
    const dim3 blocks(
        static_cast<unsigned>(ceil_div(grid.width, across)),
        static_cast<unsigned>(std::min(ceil_div(grid.height, down), max_blocks_in_y)));
    const dim3 threads(static_cast<unsigned>(across), static_cast<unsigned>(down));
    launch<for_each_kernel<Body>>(queue, blocks, threads, grid, body);
}

}  // namespace lightwell::kernel

/// Builds `for_each` of a kernel for CUDA. Use it at global scope, once for each kernel.
#define LIGHTWELL_CUDA_KERNEL(...)                               \
    template void lightwell::kernel::cuda_for_each<__VA_ARGS__>( \
        const lightwell::core::Queue&, lightwell::kernel::Grid, const __VA_ARGS__&)
