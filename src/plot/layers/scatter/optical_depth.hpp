#pragma once

#include <cstdint>

#include "kernel/float16.hpp"

// Layers of ink let through the product of what each lets through. Its negative logarithm, the
// optical depth, is a sum, which threads can add up in integers and in any order.
// These use no library function, as those differ from device to device in their last bit.
namespace lightwell::plot {

/// At this depth, less than a tenth of a byte's step shows through.
inline constexpr float opaque_depth = 8;

/// -ln(1 - alpha), up to `opaque_depth`.
LIGHTWELL_PORTABLE float depth_of(float alpha) {
    if (alpha > 0.99966F) {
        return opaque_depth;
    }
    // 1 - alpha is a power of two times a number from 1/2 to 1, whose logarithm is a quick series.
    const auto bits = kernel::bit_cast<std::uint32_t>(1 - alpha);
    const int halvings = alpha < 0.5F ? 0 : 126 - static_cast<int>(bits >> 23);
    const float rest =
        alpha < 0.5F ? alpha : 1 - kernel::bit_cast<float>((bits & 0x7FFFFFU) | 126U << 23);
    const float ratio = rest / (2 - rest);
    const float square = ratio * ratio;
    return static_cast<float>(halvings) * 0.69314718F +
           2 * ratio * (1 + square * (1.F / 3 + square * (1.F / 5 + square * (1.F / 7))));
}

/// 1 - exp(-depth).
LIGHTWELL_PORTABLE float alpha_at(float depth) {
    if (depth >= opaque_depth) {
        return 1;
    }
    const float part = depth / 32;
    float alpha = part * (1 - part * (1.F / 2 - part * (1.F / 6 - part * (1.F / 24))));
    for (int doubling = 0; doubling < 5; ++doubling) {
        alpha *= 2 - alpha;
    }
    return alpha;
}

}  // namespace lightwell::plot
