#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include <lightwell/plot/norm.hpp>

#include "kernel/float16.hpp"
#include "plot/canvas/canvas.hpp"
#include "plot/data/value_range.hpp"

namespace lightwell::plot {

struct LevelTable;

/// The type to which each step from value to colour is rounded. matplotlib works in the array's
/// own floating type, and a value on the edge of two colours shows the difference.
enum class Precision : std::uint8_t { float16, float32, float64 };

/// A `Norm`, and what it needs.
struct Spacing {
    Norm norm = Norm::linear;
    double linear_width = 1;  ///< How far from zero `symlog` is linear.
    /// For `equalize`, on the device: the least value of each colour, in ascending order.
    const double* thresholds = nullptr;

    [[nodiscard]] LIGHTWELL_PORTABLE bool is_linear() const {
        return norm == Norm::linear || norm == Norm::symmetric;
    }

    /// A value as `log` and `symlog` space it; NaN if they have no place for it.
    LIGHTWELL_PORTABLE double operator()(double value) const {
        // matplotlib's stretch of the linear part, which joins it smoothly to the first decade.
        constexpr double stretch = 1 / 0.9;
        if (norm == Norm::log) {
            return value > 0 ? log10(value) : std::numeric_limits<double>::quiet_NaN();
        }
        if (norm != Norm::symlog) {
            return value;
        }
        return fabs(value) <= linear_width
                   ? value / linear_width * stretch
                   : copysign(stretch + log10(fabs(value)) - log10(linear_width), value);
    }
};

/// Takes a value to its place in a colour table, exactly as matplotlib's `Normalize` and
/// `Colormap` do.
struct Normalizer {
    double low;  ///< Both already spaced.
    double high;
    double factor;  ///< 1, or 1/2 where `high - low` would overflow.
    int count;
    Precision precision;
    Spacing spacing;
    bool has_extremes;  ///< Values beyond the ends have indices of their own.

    [[nodiscard]] LIGHTWELL_PORTABLE int under() const { return count + 1; }
    [[nodiscard]] LIGHTWELL_PORTABLE int over() const { return count + 2; }

    /// From 0 to `count - 1`; `count` itself for NaN. The value is already spaced.
    template <Precision Working>
    [[nodiscard]] LIGHTWELL_PORTABLE int index(double value) const {
        const double origin = low * factor;
        const double span = high * factor - origin;
        const double fraction = round<Working>(round<Working>(value * factor - origin) / span);
        const double place = round<Working>(fraction * count);
        const double last = span > 0 ? count - 1 : 0;
        const double above_zero = place > 0 ? place : 0;
        const double clamped = above_zero < last ? above_zero : last;
        const bool marks_extremes = has_extremes && span > 0;
        const double beyond = place < 0 ? under() : (place > count ? over() : clamped);
        // NOLINTNEXTLINE(misc-redundant-expression)
        return static_cast<int>(value == value ? (marks_extremes ? beyond : clamped) : count);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE int index(double value) const {
        if (spacing.norm == Norm::equalize) {
            if (has_extremes && (value < low || value > high)) {
                return value < low ? under() : over();
            }
            return std::isnan(value) ? count : last_threshold_within(value);
        }
        if (!spacing.is_linear()) {
            return index<Precision::float64>(spacing(value));
        }
        switch (precision) {
            case Precision::float16: return index<Precision::float16>(value);
            case Precision::float32: return index<Precision::float32>(value);
            default: return index<Precision::float64>(value);
        }
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE int last_threshold_within(double value) const {
        int first = 0;
        for (int past = count; past - first > 1;) {
            const int middle = (first + past) / 2;
            (spacing.thresholds[middle] <= value ? first : past) = middle;
        }
        return first;
    }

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
    /// `count` colours. With `has_extremes`, it has those of `Normalizer`'s further indices too.
    const Pixel* table = nullptr;
    int count = 0;
    Pixel nan_color = 0;
    bool has_extremes = false;
    Precision precision = Precision::float32;
    bool has_vmin = false;
    bool has_vmax = false;
    bool is_of_counts = false;  ///< Its ticks are whole numbers.
    bool is_stepped = false;    ///< Even a deep frame has only the colours of its table.
    double vmin = 0;
    double vmax = 0;
    /// Needed unless both limits are given. For `Norm::log`, it is of the positive values.
    const SharedRange* found = nullptr;
    Spacing spacing{};
    const LevelTable* levels = nullptr;  ///< Unless null, contours that its bar shows.

    [[nodiscard]] LIGHTWELL_PORTABLE Pixel color(int index) const {
        return index != count ? table[index] : nan_color;
    }

    /// Empty when neither the user nor the data gives any limit.
    [[nodiscard]] LIGHTWELL_PORTABLE Extremes<double> limits() const {
        if (has_vmin && has_vmax) {
            return {vmin, vmax};
        }
        const Extremes<double> data = found->get();
        if (spacing.norm == Norm::symmetric && (has_vmin || has_vmax || !data.empty())) {
            const double reach =
                fabs(has_vmin ? vmin : (has_vmax ? vmax : fmax(-data.low, data.high)));
            // A field of zeros belongs in the middle too.
            return reach > 0 ? Extremes<double>{-reach, reach} : Extremes<double>{-1, 1};
        }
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
        const double low = given.empty() ? 0 : spacing(given.low);
        const double high = given.empty() ? 1 : spacing(given.high);
        const double span = high - low;
        // Where matplotlib's subtraction overflows, it paints finite values as if infinite.
        const bool overflows =
            span >
            (precision == Precision::float16 ? 65504.0 : double{std::numeric_limits<float>::max()});
        return {low,
                high,
                span > largest ? 0.5 : 1.0,
                count,
                overflows ? Precision::float64 : precision,
                spacing,
                has_extremes};
    }

private:
    static constexpr double largest = std::numeric_limits<double>::max();

    [[nodiscard]] LIGHTWELL_PORTABLE double step_from(double limit, double direction) const {
        const double other = spacing.norm == Norm::log ? limit * (direction > 0 ? 10 : 0.1)
                                                       : limit + direction * fmax(fabs(limit), 1.0);
        return other * direction > largest ? direction * largest : other;
    }
};

}  // namespace lightwell::plot
