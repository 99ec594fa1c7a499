#pragma once

#include "plot/canvas/canvas.hpp"

namespace lightwell::plot {

/// A colour times its alpha, finer than bytes, so that many faint layers add up to what they
/// should. Channels run to 255, and alpha to 1.
struct alignas(16) Tint {
    float red = 0;
    float green = 0;
    float blue = 0;
    float alpha = 0;

    /// The pixel's own alpha is not used.
    [[nodiscard]] LIGHTWELL_PORTABLE static Tint of(Pixel color, float alpha) {
        return {static_cast<float>(color & 0xFFU) * alpha,
                static_cast<float>(color >> 8 & 0xFFU) * alpha,
                static_cast<float>(color >> 16 & 0xFFU) * alpha, alpha};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Tint over(const Tint& below) const {
        const float through = 1 - alpha;
        return {red + below.red * through, green + below.green * through,
                blue + below.blue * through, alpha + below.alpha * through};
    }

    /// The same colour with another alpha. Its own must not be zero.
    [[nodiscard]] LIGHTWELL_PORTABLE Tint with_alpha(float other) const {
        const float factor = other / alpha;
        return {red * factor, green * factor, blue * factor, other};
    }

    LIGHTWELL_PORTABLE void paint(const Canvas& canvas, std::int64_t x, std::int64_t y) const {
        if (alpha > 0) {
            const Tint full = with_alpha(1);
            canvas.blend(
                x, y, pack(byte(full.red), byte(full.green), byte(full.blue), byte(alpha * 255)));
        }
    }

    /// The nearest byte; 0 for NaN.
    [[nodiscard]] LIGHTWELL_PORTABLE static unsigned byte(float level) {
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative
        return level > 0 ? static_cast<unsigned>((level < 255 ? level : 255) + 0.5F) : 0;
    }
};

}  // namespace lightwell::plot
