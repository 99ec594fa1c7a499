#include "point_kernels.hpp"

#include "kernels.hpp"

namespace bench {
namespace {

namespace lw = lightwell;

constexpr int threads = 256;

template <class Body>
__global__ void each_kernel(std::int64_t count, Body body) {
    const std::int64_t index = std::int64_t{blockIdx.x} * threads + threadIdx.x;
    if (index < count) {
        body(index);
    }
}

template <class Body>
void for_each_of(const lw::Array& array, Body body) {
    const std::int64_t count = array.size_in_bytes() / 4;
    each_kernel<<<static_cast<unsigned>((count + threads - 1) / threads), threads>>>(count, body);
    check(cudaGetLastError());
}

float* floats(const lw::Array& array) {
    return static_cast<float*>(array.data());
}

struct FillPoints {
    float* x;
    float* y;
    Blobs blobs;

    __device__ void operator()(std::int64_t index) const {
        const float one = uniform_at(4 * index);
        const float other = uniform_at(4 * index + 1);
        if (blobs.count == 0 || uniform_at(4 * index + 2) >= blobs.share) {
            x[index] = one;
            y[index] = other;
            return;
        }
        const auto blob = static_cast<int>(uniform_at(4 * index + 3) * blobs.count);
        const float radius = blobs.deviation * sqrtf(-2 * logf(1 - one));
        x[index] = 0.1F + 0.8F * uniform_at(2 * blob + 4) + radius * cospif(2 * other);
        y[index] = 0.1F + 0.8F * uniform_at(2 * blob + 5) + radius * sinpif(2 * other) * 16 / 9;
    }
};

struct FillWave {
    float* values;
    float amplitude;
    double half_turns;
    float noise;

    __device__ void operator()(std::int64_t index) const {
        values[index] = 0.5F + amplitude * static_cast<float>(sinpi(half_turns * index)) +
                        noise * (uniform_at(index) - 0.5F);
    }
};

struct FillRamp {
    float* values;
    double step;

    __device__ void operator()(std::int64_t index) const {
        values[index] = static_cast<float>(step * index);
    }
};

struct AddPoint {
    const float* x;
    const float* y;
    unsigned* counts;
    int width;
    int height;

    __device__ void operator()(std::int64_t index) const {
        const int column = __float2int_rd(x[index] * width);
        const int row = __float2int_rd(y[index] * height);
        if (column >= 0 && column < width && row >= 0 && row < height) {
            atomicAdd(counts + row * width + column, 1);
        }
    }
};

}  // namespace

void fill_points(const lw::Array& x, const lw::Array& y, Blobs blobs) {
    for_each_of(x, FillPoints{floats(x), floats(y), blobs});
}

void fill_wave(const lw::Array& values, float amplitude, float periods, float noise) {
    for_each_of(values,
                FillWave{floats(values), amplitude, 8.0 * periods / values.size_in_bytes(), noise});
}

void fill_ramp(const lw::Array& values) {
    for_each_of(values, FillRamp{floats(values), 4.0 / values.size_in_bytes()});
}

void count_with_atomics(const lw::Array& x, const lw::Array& y, const lw::Array& counts) {
    check(cudaMemsetAsync(counts.data(), 0, counts.size_in_bytes()));
    for_each_of(x,
                AddPoint{floats(x), floats(y), static_cast<unsigned*>(counts.data()),
                         static_cast<int>(counts.shape()[1]), static_cast<int>(counts.shape()[0])});
}

}  // namespace bench
