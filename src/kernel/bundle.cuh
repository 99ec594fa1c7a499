#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "kernel/bundle.hpp"
#include "kernel/for_each_prepared.cuh"

namespace lightwell::kernel {

/// As many jobs as a kernel's parameters hold. A block finds its own by `blockIdx.z`.
template <class Job>
struct Several {
    static constexpr std::size_t most = 4000 / sizeof(Job);

    /// Bytes, as a job need have no default.
    alignas(Job) unsigned char jobs[most * sizeof(Job)];

    __device__ const Job& own() const { return reinterpret_cast<const Job*>(jobs)[blockIdx.z]; }
};

/// Calls `start(several, jobs)` for as few parts of `all` as it can.
template <class Job, class Start>
void for_each_several(std::span<const Job> all, const Start& start) {
    for (std::size_t done = 0; done < all.size(); done += Several<Job>::most) {
        const auto part = all.subspan(done, std::min(all.size() - done, Several<Job>::most));
        Several<Job> several{};
        std::memcpy(several.jobs, part.data(), part.size_bytes());
        start(several, part);
    }
}

template <class Body>
__global__ void __launch_bounds__(prepared_across* prepared_down)
    calls_kernel(const __grid_constant__ Several<Call<Body>> calls) {
    const Call<Body>& call = calls.own();
    const std::int64_t x = std::int64_t{blockIdx.x} * prepared_across + threadIdx.x;
    const std::int64_t rows = std::int64_t{gridDim.y} * prepared_down;
    const std::int64_t height = x < call.grid.width ? call.grid.height : 0;
    std::int64_t y = blockIdx.y * prepared_down + threadIdx.y;
    if constexpr (HasPrepare<Body>) {
        using Prepared = decltype(call.body.prepare());
        __shared__ alignas(Prepared) unsigned char storage[sizeof(Prepared)];
        auto& prepared = *reinterpret_cast<Prepared*>(storage);
        if (threadIdx.x == 0 && threadIdx.y == 0) {
            prepared = call.body.prepare();
        }
        __syncthreads();
        for (; y < height; y += rows) {
            call.body(prepared, x, y);
        }
    } else {
        for (; y < height; y += rows) {
            call.body(x, y);
        }
    }
}

template <class Body>
void cuda_make_calls(const core::Queue& queue, std::span<const Call<Body>> calls) {
    constexpr int blocks_per_processor = 8;
    const std::int64_t wanted = std::int64_t{processor_count(queue)} * blocks_per_processor;
    using Calls = std::span<const Call<Body>>;
    for_each_several(calls, [&](const Several<Call<Body>>& several, Calls part) {
        Grid most;
        for (const Call<Body>& call : part) {
            most = {std::max(most.width, call.grid.width), std::max(most.height, call.grid.height)};
        }
        const auto count = static_cast<std::int64_t>(part.size());
        const auto across = ceil_div<std::int64_t>(most.width, prepared_across);
        const std::int64_t down = std::min(ceil_div<std::int64_t>(most.height, prepared_down),
                                           std::max<std::int64_t>(wanted / (across * count), 1));
        const dim3 blocks(static_cast<unsigned>(across), static_cast<unsigned>(down),
                          static_cast<unsigned>(count));
        launch<calls_kernel<Body>>(queue, blocks, dim3(prepared_across, prepared_down), several);
    });
}

}  // namespace lightwell::kernel

/// Builds `for_each_bundled` of a kernel for CUDA. It needs the kernel's usual macro too.
#define LIGHTWELL_CUDA_BUNDLED_KERNEL(...)                         \
    template void lightwell::kernel::cuda_make_calls<__VA_ARGS__>( \
        const lightwell::core::Queue&, std::span<const lightwell::kernel::Call<__VA_ARGS__>>)
