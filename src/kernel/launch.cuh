#pragma once

#include <type_traits>

#include <cuda_runtime.h>

#include "core/cuda/driver.hpp"
#include "kernel/loading.hpp"

namespace lightwell::kernel {

[[nodiscard]] inline int processor_count(const core::Queue& queue) {
    int count = 0;
    core::cuda::check(static_cast<CUresult>(cudaDeviceGetAttribute(
                          &count, cudaDevAttrMultiProcessorCount, queue.device.index)),
                      "count a GPU's processors");
    return count;
}

/// A grid's blocks, and the bytes of `extern __shared__` memory that each has.
struct Blocks {
    dim3 count;
    std::size_t shared_bytes;

    Blocks(dim3 blocks, std::size_t bytes = 0) : count(blocks), shared_bytes(bytes) {}
    Blocks(unsigned blocks) : Blocks(dim3(blocks)) {}
};

template <auto Kernel>
void load() {
    cudaFuncAttributes attributes{};
    (void)cudaFuncGetAttributes(&attributes, Kernel);
}

template <auto Kernel>
const bool has_loader = add_loader(load<Kernel>);

/// Queues a `__global__` function in the queue's context. Throws if it cannot start.
template <auto Kernel, class... Arguments>
void launch(const core::Queue& queue, Blocks blocks, dim3 threads, Arguments... arguments) {
    static_assert(std::is_convertible_v<decltype(Kernel), void (*)(Arguments...)>,
                  "the arguments must have exactly the types of the kernel's parameters");
    (void)has_loader<Kernel>;
    const core::cuda::ContextScope scope(queue);
    void* pointers[] = {&arguments...};
    // Before CUDA 12.6, no overload takes a pointer to a function.
    const cudaError_t result =
        cudaLaunchKernel(reinterpret_cast<const void*>(Kernel), blocks.count, threads, pointers,
                         blocks.shared_bytes, queue.handle);
    if (result == cudaErrorNoKernelImageForDevice || result == cudaErrorUnsupportedPtxVersion) {
        fail_for_lack_of_code(queue.device);
    }
    // The runtime and the driver number their errors alike.
    core::cuda::check(static_cast<CUresult>(result), "launch a CUDA kernel");
}

}  // namespace lightwell::kernel
