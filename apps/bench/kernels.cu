#include "kernels.hpp"

#include <cub/device/device_reduce.cuh>

namespace bench {
namespace {

namespace lw = lightwell;

constexpr int threads = 256;

template <class Element>
__global__ void random_kernel(Element* values, std::int64_t count, float top) {
    const std::int64_t index = std::int64_t{blockIdx.x} * threads + threadIdx.x;
    if (index < count) {
        values[index] = static_cast<Element>(uniform_at(index) * top);
    }
}

__global__ void colorize_kernel(const float4* field, const unsigned* __restrict__ table,
                                uint4* pixels, int count) {
    const auto color = [&](float value) { return table[min(max(int(value * 256), 0), 255)]; };
    const int index = blockIdx.x * threads + threadIdx.x;
    if (index < count) {
        const float4 values = field[index];
        pixels[index] = {color(values.x), color(values.y), color(values.z), color(values.w)};
    }
}

int count_of(const lw::Array& array) {
    return static_cast<int>(array.size_in_bytes() / size_of(array.dtype()));
}

std::int64_t scratch_bytes(const lw::Array& array) {
    std::size_t bytes = 0;
    check(cub::DeviceReduce::Sum(nullptr, bytes, static_cast<const float*>(nullptr),
                                 static_cast<float*>(nullptr), count_of(array)));
    return static_cast<std::int64_t>(bytes);
}

}  // namespace

lw::Array random_array(lw::DType dtype, const lw::Dims& shape) {
    const lw::Array array(dtype, shape, lw::Device::cuda());
    const std::int64_t count = array.size_in_bytes() / size_of(dtype);
    const auto blocks = static_cast<unsigned>((count + threads - 1) / threads);
    if (dtype == lw::DType::uint8) {
        random_kernel<<<blocks, threads>>>(static_cast<std::uint8_t*>(array.data()), count, 256);
    } else if (dtype == lw::DType::float64) {
        random_kernel<<<blocks, threads>>>(static_cast<double*>(array.data()), count, 1);
    } else {
        random_kernel<<<blocks, threads>>>(static_cast<float*>(array.data()), count, 1);
    }
    check(cudaDeviceSynchronize());
    return array;
}

Sum::Sum(const lw::Array& like)
    : scratch_(lw::DType::uint8, {scratch_bytes(like)}, like.device()),
      total_(lw::DType::float32, {1}, like.device()) {}

void Sum::operator()(const lw::Array& array) const {
    auto bytes = static_cast<std::size_t>(scratch_.size_in_bytes());
    check(cub::DeviceReduce::Sum(scratch_.data(), bytes, static_cast<const float*>(array.data()),
                                 static_cast<float*>(total_.data()), count_of(array)));
}

void colorize(const lw::Array& field, const lw::Array& table, void* pixels) {
    const int count = count_of(field) / 4;
    colorize_kernel<<<(count + threads - 1) / threads, threads>>>(
        static_cast<const float4*>(field.data()), static_cast<const unsigned*>(table.data()),
        static_cast<uint4*>(pixels), count);
    check(cudaGetLastError());
}

}  // namespace bench
