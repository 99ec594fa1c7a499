#pragma once

#include <cmath>

#include "kernel/elements.hpp"

namespace lightwell::plot {

/// As `hypot`, but with the same bits on every device, and NaN if either is.
LIGHTWELL_PORTABLE double magnitude(double a, double b) {
    const double size = fabs(a) + fabs(b);
    const double scale = size > 0x1p500 ? 0x1p-600 : (size < 0x1p-500 ? 0x1p600 : 1);
    const double inverse = size > 0x1p500 ? 0x1p600 : (size < 0x1p-500 ? 0x1p-600 : 1);
    return sqrt((a * scale) * (a * scale) + (b * scale) * (b * scale)) * inverse;
}

/// The rounded magnitude without doubles, which most GPUs are slow at. It is negative for the few
/// that are nearly midway between two floats, or beyond the normal ones.
LIGHTWELL_PORTABLE float guess_magnitude(float a, float b) {
    const float larger = fmaxf(fabsf(a), fabsf(b));
    const std::uint32_t power = kernel::bit_cast<std::uint32_t>(larger) & 0x7F800000U;
    const auto scale = kernel::bit_cast<float>(0x7F000000U - power);
    const float x = a * scale;
    const float y = b * scale;
    // The sum of the squares, and what its three roundings lost.
    const float xx = x * x;
    const float yy = y * y;
    const float sum = xx + yy;
    const float lost = (fmaxf(xx, yy) - sum) + fminf(xx, yy) + fmaf(x, x, -xx) + fmaf(y, y, -yy);
#ifdef __CUDA_ARCH__
    const float inverse = rsqrtf(sum);
#else
    const float inverse = 1 / sqrtf(sum);
#endif
    const float root = sum * inverse;
    const float rest = (fmaf(-root, root, sum) + lost) * inverse;
    const float above = fmaf(rest, 0.5F + 0x1p-16F, root);
    const bool is_sure =
        above == fmaf(rest, 0.5F - 0x1p-16F, root) && larger >= 0x1p-126F && larger < 0x1p126F;
    return is_sure ? above * kernel::bit_cast<float>(power) : (a == 0 && b == 0 ? 0.0F : -1.0F);
}

LIGHTWELL_PORTABLE float magnitude(float a, float b) {
#ifdef __CUDA_ARCH__
    if (const float guess = guess_magnitude(a, b); guess >= 0) [[likely]] {
        return guess;
    }
#endif
    return static_cast<float>(sqrt(double{a} * a + double{b} * b));
}

}  // namespace lightwell::plot
