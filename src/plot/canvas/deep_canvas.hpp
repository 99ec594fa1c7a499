#pragma once

#include <array>
#include <cstdint>

#include "kernel/float16.hpp"
#include "plot/canvas/canvas.hpp"

namespace lightwell::plot {

/// RGBA16F as one word.
using HalfPixel = std::uint64_t;

/// A colour finer than bytes: red, green, blue and alpha, each from 0 to 1, not premultiplied.
struct DeepColor {
    std::array<float, 4> levels;

    /// Cuts a level off at 0 and 1; 0 for NaN.
    [[nodiscard]] LIGHTWELL_PORTABLE static float level(double value) {
        return value > 0 ? (value < 1 ? static_cast<float>(value) : 1) : 0;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE static DeepColor of_bytes(Pixel pixel) {
        DeepColor color{};
        for (int channel = 0; channel < 4; ++channel) {
            color.levels[channel] = static_cast<float>(pixel >> 8 * channel & 0xFFU) / 255;
        }
        return color;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE static DeepColor of_halves(HalfPixel pixel) {
        DeepColor color{};
        for (int channel = 0; channel < 4; ++channel) {
            color.levels[channel] =
                kernel::float16_to_float(static_cast<std::uint16_t>(pixel >> 16 * channel));
        }
        return color;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Pixel bytes() const {
        Pixel pixel = 0;
        for (int channel = 0; channel < 4; ++channel) {
            // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative
            pixel |= static_cast<unsigned>(levels[channel] * 255 + 0.5F) << 8 * channel;
        }
        return pixel;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE HalfPixel halves() const {
        HalfPixel pixel = 0;
        for (int channel = 0; channel < 4; ++channel) {
            const float held = kernel::round_to_float16(levels[channel]);
            // Of a normal float16, only the exponent's bias differs from a float's.
            const std::uint32_t bits =
                held < 0x1p-14F ? static_cast<std::uint32_t>(held * 0x1p24F)
                                : (kernel::bit_cast<std::uint32_t>(held) >> 13) - (112U << 10);
            pixel |= HalfPixel{bits} << 16 * channel;
        }
        return pixel;
    }

    /// `share` of the way to `other`.
    [[nodiscard]] LIGHTWELL_PORTABLE DeepColor towards(const DeepColor& other, float share) const {
        DeepColor mixed = *this;
        for (int channel = 0; channel < 4; ++channel) {
            mixed.levels[channel] += (other.levels[channel] - levels[channel]) * share;
        }
        return mixed;
    }

    /// Its own alpha must not be zero.
    [[nodiscard]] LIGHTWELL_PORTABLE DeepColor over(const DeepColor& below) const {
        const float through = below.levels[3] * (1 - levels[3]);
        const float alpha = levels[3] + through;
        DeepColor mixed = towards(below, through / alpha);
        mixed.levels[3] = alpha;
        return mixed;
    }
};

/// A canvas with a second, finer plane, for the kernels that draw smooth colours. They write both.
/// Other kernels write only the bytes, so a fine pixel counts for as long as it rounds to those.
struct DeepCanvas {
    Canvas bytes;
    HalfPixel* halves = nullptr;  ///< Null for a frame that has no such plane. It starts as zeros.
    std::int64_t pitch = 0;       ///< In pixels.

    [[nodiscard]] LIGHTWELL_PORTABLE bool is_deep() const { return halves != nullptr; }

    [[nodiscard]] LIGHTWELL_PORTABLE DeepColor at(std::int64_t x, std::int64_t y) const {
        const Pixel coarse = bytes.at(x, y);
        if (is_deep()) {
            const DeepColor fine = DeepColor::of_halves(halves[y * pitch + x]);
            if (fine.bytes() == coarse) {
                return fine;
            }
        }
        return DeepColor::of_bytes(coarse);
    }

    /// Only if it `is_deep`, and so is `blend`.
    LIGHTWELL_PORTABLE void set(std::int64_t x, std::int64_t y, const DeepColor& color) const {
        const HalfPixel fine = color.halves();
        halves[y * pitch + x] = fine;
        bytes.at(x, y) = DeepColor::of_halves(fine).bytes();
    }

    LIGHTWELL_PORTABLE void blend(std::int64_t x, std::int64_t y, const DeepColor& color) const {
        if (color.levels[3] > 0) {
            set(x, y, color.levels[3] < 1 ? color.over(at(x, y)) : color);
        }
    }

    /// `rect` must lie within the canvas.
    [[nodiscard]] DeepCanvas part(const Rect& rect) const {
        return {bytes.part(rect), is_deep() ? halves + rect.y * pitch + rect.x : nullptr, pitch};
    }
};

/// Turns a frame into RGBA16F.
struct ToHalfFrame {
    DeepCanvas from;
    HalfPixel* to;
    std::int64_t pitch;  ///< In pixels.

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        to[y * pitch + x] = from.at(x, y).halves();
    }
};

}  // namespace lightwell::plot
