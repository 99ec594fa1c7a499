#include "kernel/for_each.cuh"
#include "share/kernels.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::test::CheckAndStamp);

namespace lightwell::test {
namespace {

__global__ void place(Span<float2> particles, float time) {
    if (threadIdx.x < particles.size()) {
        particles[threadIdx.x] = make_float2(static_cast<float>(threadIdx.x), time);
    }
}

__global__ void blend(cudaTextureObject_t source, cudaSurfaceObject_t target) {
    const float value = tex2D<float>(source, static_cast<float>(threadIdx.x) + 1,
                                     static_cast<float>(threadIdx.y) + 0.5F);
    surf2Dwrite(value, target, static_cast<int>(threadIdx.x * sizeof value),
                static_cast<int>(threadIdx.y));
}

}  // namespace

void place_particles(const Mapping& mapping, float time) {
    place<<<1, 256, 0, mapping.stream().cuda_handle()>>>(mapping.view<float2>(), time);
}

void blend_with_right_neighbour(const MappedImage& source, const MappedImage& target) {
    blend<<<1, dim3(target.width(), target.height()), 0, target.stream().cuda_handle()>>>(
        source.texture_object(Filter::linear), target.surface_object());
}

int take_runtime_error() {
    return cudaGetLastError();
}

void cause_runtime_error() {
    cudaSetDevice(-1);
}

std::shared_ptr<void> allocate_pitched(int row_bytes, int rows, std::size_t& pitch) {
    void* memory = nullptr;
    cudaMallocPitch(&memory, &pitch, row_bytes, rows);
    return {memory, cudaFree};
}

}  // namespace lightwell::test
