#pragma once

#include <algorithm>
#include <cstring>

#include "kernel/launch.cuh"
#include "kernel/portable.hpp"
#include "kernel/reduce.hpp"

namespace lightwell::kernel {

inline constexpr int warp_lanes = 32;
inline constexpr unsigned all_lanes = ~0U;
inline constexpr int reduce_threads = 512;

/// A plain struct as another lane of the warp has it. Every lane must call it.
template <class Value>
__device__ __forceinline__ Value from_lane(Value value, int lane) {
    static_assert(sizeof(Value) % sizeof(unsigned) == 0);
    unsigned words[sizeof(Value) / sizeof(unsigned)];
    memcpy(words, &value, sizeof value);
    for (unsigned& word : words) {
        word = __shfl_sync(all_lanes, word, lane);
    }
    memcpy(&value, words, sizeof value);
    return value;
}

/// Leaves each lane with all lanes' partial results merged.
template <class Partial>
__device__ __forceinline__ void merge_lanes(Partial& partial) {
    for (int distance = warp_lanes / 2; distance > 0; distance /= 2) {
        partial.merge(from_lane(partial, static_cast<int>(threadIdx.x ^ distance) % warp_lanes));
    }
}

template <class Body>
__global__ void __launch_bounds__(reduce_threads)
    reduce_kernel(const Grid grid, const __grid_constant__ Body body) {
    using Partial = typename Body::Partial;
    Partial partial;
    const std::int64_t step = std::int64_t{gridDim.x} * reduce_threads;
    for (std::int64_t y = blockIdx.y; y < grid.height; y += gridDim.y) {
#pragma unroll 2
        for (std::int64_t x = blockIdx.x * reduce_threads + threadIdx.x; x < grid.width;
             x += step) {
            body.add(partial, x, y);
        }
    }
    constexpr int warps = reduce_threads / warp_lanes;
    __shared__ alignas(Partial) unsigned char storage[warps * sizeof(Partial)];
    auto* of_warps = reinterpret_cast<Partial*>(storage);
    merge_lanes(partial);
    if (threadIdx.x % warp_lanes == 0) {
        of_warps[threadIdx.x / warp_lanes] = partial;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
#pragma unroll 1
        for (int warp = 1; warp < warps; ++warp) {
            partial.merge(of_warps[warp]);
        }
        body.publish(partial);
    }
}

template <class Body>
void cuda_reduce(const core::Queue& queue, Grid grid, const Body& body) {
    constexpr std::int64_t most_blocks = 2048;
    const std::int64_t across =
        std::min(ceil_div<std::int64_t>(grid.width, 8 * reduce_threads), most_blocks);
    const dim3 blocks(static_cast<unsigned>(across),
                      static_cast<unsigned>(std::min(grid.height, most_blocks / across)));
    launch<reduce_kernel<Body>>(queue, blocks, reduce_threads, grid, body);
}

}  // namespace lightwell::kernel

/// Builds `reduce` of a kernel for CUDA. Use it at global scope, once for each kernel.
#define LIGHTWELL_CUDA_REDUCTION(...)                          \
    template void lightwell::kernel::cuda_reduce<__VA_ARGS__>( \
        const lightwell::core::Queue&, lightwell::kernel::Grid, const __VA_ARGS__&)
