#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>

#include <lightwell/core/array.hpp>

namespace bench {

inline void check(cudaError_t error) {
    if (error != cudaSuccess) {
        throw std::runtime_error(cudaGetErrorString(error));
    }
}

#ifdef __CUDACC__
/// From 0 to 1, following no pattern.
__device__ inline float uniform_at(std::int64_t index) {
    std::uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 29) * 0x94D049BB133111EB;
    return static_cast<float>(bits >> 40) * 0x1p-24F;
}
#endif

// These work on the default stream.

/// Values from 0 to 1 that follow no pattern. The type is float32, float64 or uint8, to 255.
[[nodiscard]] lightwell::Array random_array(lightwell::DType dtype, const lightwell::Dims& shape);

/// One read of a float32 array at the speed of memory: CUB's sum.
class Sum {
public:
    explicit Sum(const lightwell::Array& like);
    void operator()(const lightwell::Array& array) const;

private:
    lightwell::Array scratch_;
    lightwell::Array total_;
};

/// Looks up each value, from 0 to 1, in a table of 256 RGBA8 colours.
void colorize(const lightwell::Array& field, const lightwell::Array& table, void* pixels);

}  // namespace bench
