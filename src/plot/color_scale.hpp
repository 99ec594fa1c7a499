#pragma once

#include <cstdint>
#include <limits>

#include "kernel/float16.hpp"
#include "plot/canvas.hpp"
#include "plot/value_range.hpp"

namespace lightwell::plot {

/// The type to which each step from value to colour is rounded. matplotlib works in the array's
/// own floating type, and a value on the edge of two colours shows the difference.
enum class Precision : std::uint8_t { float16, float32, float64 };

/// Takes a value to its place in a colour table, exactly as matplotlib's `Normalize` and
/// `Colormap` do.
struct Normalizer {
    double low;
    double high;
    double factor;  ///< 1, or 1/2 where `high - low` would overflow.
    int count;
    Precision precision;

    /// From 0 to `count - 1`; `count` itself for NaN.
    template <Precision Working>
    [[nodiscard]] LIGHTWELL_PORTABLE int index(double value) const {
        const double origin = low * factor;
        const double span = high * factor - origin;
        const double fraction = round<Working>(round<Working>(value * factor - origin) / span);
        const double place = round<Working>(fraction * count);
        const double last = span > 0 ? count - 1 : 0;
        const double above_zero = place > 0 ? place : 0;
        const double clamped = above_zero < last ? above_zero : last;
        return static_cast<int>(value == value ? clamped : count);  // NOLINT(misc-redundant-*)
    }

    [[nodiscard]] LIGHTWELL_PORTABLE int index(double value) const {
        switch (precision) {
            case Precision::float16: return index<Precision::float16>(value);
            case Precision::float32: return index<Precision::float32>(value);
            default: return index<Precision::float64>(value);
        }
    }

private:
    template <Precision Working>
    LIGHTWELL_PORTABLE static double round(double value) {
        if constexpr (Working == Precision::float16) {
            return kernel::round_to_float16(value);
        } else if constexpr (Working == Precision::float32) {
            return static_cast<float>(value);
        } else {
            return value;
        }
    }
};

/// How a layer colours values. Kernels resolve it, since the data's range stays on the device.
struct ColorScale {
    const Pixel* table = nullptr;  ///< `count` colours.
    int count = 0;
    Pixel nan_color = 0;
    Precision precision = Precision::float32;
    bool has_vmin = false;
    bool has_vmax = false;
    double vmin = 0;
    double vmax = 0;
    const SharedRange* found = nullptr;  ///< Needed unless both limits are given.

    [[nodiscard]] LIGHTWELL_PORTABLE Pixel color(int index) const {
        return index < count ? table[index] : nan_color;
    }

    /// Empty when neither the user nor the data gives any limit.
    [[nodiscard]] LIGHTWELL_PORTABLE Extremes<double> limits() const {
        if (has_vmin && has_vmax) {
            return {vmin, vmax};
        }
        const Extremes<double> data = found->get();
        // With all the data beyond the one limit given, the other is made up, to leave it there.
        if (has_vmin) {
            return {vmin, data.high >= vmin ? data.high : step_from(vmin, 1)};
        }
        if (has_vmax) {
            return {data.low <= vmax ? data.low : step_from(vmax, -1), vmax};
        }
        return data;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Normalizer normalizer() const {
        const Extremes<double> given = limits();
        const Extremes<double> range = given.empty() ? Extremes<double>{0, 1} : given;
        const double span = range.high - range.low;
        // Where matplotlib's subtraction overflows, it paints finite values as if infinite.
        const bool overflows =
            span >
            (precision == Precision::float16 ? 65504.0 : double{std::numeric_limits<float>::max()});
        return {range.low, range.high, span > largest ? 0.5 : 1.0, count,
                overflows ? Precision::float64 : precision};
    }

private:
    static constexpr double largest = std::numeric_limits<double>::max();

    LIGHTWELL_PORTABLE static double step_from(double limit, double direction) {
        const double size = limit < 0 ? -limit : limit;
        const double other = limit + direction * (size > 1 ? size : 1);
        return other * direction > largest ? direction * largest : other;
    }
};

}  // namespace lightwell::plot
