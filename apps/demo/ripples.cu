#include <stdexcept>
#include <string>

#include "ripples.hpp"

namespace demo {
namespace {

__global__ void ripples_kernel(const Ripples ripples, float* field) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y;
    if (column < ripples.side) {
        field[std::size_t{blockIdx.y} * ripples.side + column] = ripples(column, row);
    }
}

}  // namespace

void compute_on_cuda(const Ripples& ripples, float* field, lightwell::Stream stream) {
    constexpr int threads = 256;
    const dim3 blocks((ripples.side + threads - 1) / threads, ripples.side);
    ripples_kernel<<<blocks, threads, 0, stream.cuda_handle()>>>(ripples, field);
    if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
        throw std::runtime_error(std::string("the kernel did not start: ") +
                                 cudaGetErrorString(error));
    }
}

}  // namespace demo
