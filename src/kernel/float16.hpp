#pragma once

#include <cstdint>
#include <cstring>

#include "kernel/portable.hpp"

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

namespace lightwell::kernel {

template <class To, class From>
LIGHTWELL_PORTABLE To bit_cast(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

/// Exact. Free of branches on the host, so that loops over it vectorise.
LIGHTWELL_PORTABLE float float16_to_float(std::uint16_t bits) {
#ifdef __CUDA_ARCH__
    return __half2float(__ushort_as_half(bits));
#else
    const std::uint32_t magnitude = bits & 0x7FFFU;
    const std::uint32_t rebias = magnitude >= 0x7C00U ? 224U << 23 : 112U << 23;
    const std::uint32_t normal = (magnitude << 13) + rebias;
    const auto subnormal =
        bit_cast<std::uint32_t>(static_cast<float>(static_cast<int>(magnitude)) * 0x1p-24F);
    const std::uint32_t is_subnormal = magnitude < 0x400U ? ~0U : 0U;
    const std::uint32_t sign = (bits & 0x8000U) << 16;
    return bit_cast<float>(sign | (subnormal & is_subnormal) | (normal & ~is_subnormal));
#endif
}

LIGHTWELL_PORTABLE float bfloat16_to_float(std::uint16_t bits) {
    return bit_cast<float>(std::uint32_t{bits} << 16);
}

/// Rounds once, to nearest even, to a value that float16 holds; past its range, to infinity.
LIGHTWELL_PORTABLE double round_to_float16(double value) {
    constexpr std::uint64_t exponent_mask = std::uint64_t{0x7FF} << 52;
    const auto power = bit_cast<double>(bit_cast<std::uint64_t>(value) & exponent_mask);
    const double at_least_normal = power < 0x1p-14 ? 0x1p-14 : power;
    // Adding this pushes every bit below float16's last place out of the double.
    const double shifter = (at_least_normal > 0x1p16 ? 0x1p16 : at_least_normal) * 0x1.8p42;
    const double rounded = (value + shifter) - shifter;
    const bool overflows = (rounded < 0 ? -rounded : rounded) > 65504.0;
    return rounded * (overflows ? bit_cast<double>(exponent_mask) : 1.0);
}

LIGHTWELL_PORTABLE float round_to_float16(float value) {
#ifdef __CUDA_ARCH__
    return __half2float(__float2half_rn(value));
#else
    return static_cast<float>(round_to_float16(double{value}));
#endif
}

}  // namespace lightwell::kernel
