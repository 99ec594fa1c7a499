#include "view/busy_kernels.hpp"

namespace lightwell::test {
namespace {

__global__ void dawdle_kernel(int microseconds) {
    for (int step = 0; step < microseconds; step += 10) {
        __nanosleep(10000);
    }
}

__global__ void fill_kernel(float* values, std::int64_t count, float value) {
    const std::int64_t stride = std::int64_t{gridDim.x} * blockDim.x;
    for (std::int64_t at = blockIdx.x * blockDim.x + threadIdx.x; at < count; at += stride) {
        values[at] = value;
    }
}

}  // namespace

void dawdle(cudaStream_t stream, int microseconds) {
    dawdle_kernel<<<1, 1, 0, stream>>>(microseconds);
}

void fill(cudaStream_t stream, void* floats, std::int64_t count, float value) {
    fill_kernel<<<1024, 256, 0, stream>>>(static_cast<float*>(floats), count, value);
}

}  // namespace lightwell::test
