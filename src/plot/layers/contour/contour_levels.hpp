#pragma once

#include <cmath>
#include <limits>

#include "plot/color/color_scale.hpp"
#include "plot/color/level_table.hpp"
#include "plot/data/decimal.hpp"

namespace lightwell::plot {

/// Level i is (first + i) x step x 10^exponent.
struct RoundLevels {
    int count = 0;
    double first = 0;
    double step = 0;
    int exponent = 0;

    [[nodiscard]] LIGHTWELL_PORTABLE double value(int index) const {
        return decimal::scale((first + index) * step, exponent);
    }

    /// The closest that are no more than `most`, at steps of 1, 2, 2.5 or 5 times a power of ten.
    /// None is at an end of the range, where it would have nothing on one side.
    [[nodiscard]] LIGHTWELL_PORTABLE static RoundLevels within(Extremes<double> range, int most) {
        // An end that passes a round number only by float32's rounding counts as that number.
        constexpr double slack = 1e-4;
        const double least_step = (range.high / 2 - range.low / 2) / (most + 1) * 2;
        if (!(least_step > 0)) {
            return {};
        }
        const int exponent = decimal::exponent_of(least_step) - 1;
        const double low = decimal::scale(range.low, -exponent);
        const double high = decimal::scale(range.high, -exponent);
        for (int tried = 0;; ++tried) {
            const int leading = tried % 4 == 0 ? 10 : (tried % 4 == 3 ? 50 : 15 + tried % 4 * 5);
            const double step = decimal::scale(leading, tried / 4);
            const double first = std::floor(low / step + slack) + 1;
            const double count = std::ceil(high / step - slack) - first;
            if (count <= most) {
                return {count > 0 ? static_cast<int>(count) : 0, first, step, exponent};
            }
        }
    }
};

/// Fills a table from a range that stays on the device, on a grid of `count + 1`.
struct ChooseLevels {
    ColorScale scale;
    const double* given;  ///< Null for round levels.
    int count;            ///< Of those given, or the most that there may be.
    bool is_filled;
    bool is_by_value;
    Pixel color;  ///< Unless it is by value.
    Pixel mark;
    const LevelTable* next;
    LevelTable* table;

    LIGHTWELL_PORTABLE void operator()(std::int64_t column, std::int64_t /*row*/) const {
        const auto index = static_cast<int>(column);
        const Extremes<double> range = scale.limits();
        const RoundLevels round =
            given != nullptr ? RoundLevels{count} : RoundLevels::within(range, count);
        if (index == 0) {
            table->count = round.count;
            table->mark = mark;
            table->has_bands = is_filled && is_by_value;
            table->next = next;
        }
        if (index > round.count) {
            return;
        }
        const auto level = [&](int at) { return given != nullptr ? given[at] : round.value(at); };
        const double value = index < round.count ? level(index) : range.high;
        Pixel its_color = color;
        if (is_by_value) {
            const double below = index > 0 ? level(index - 1) : range.low;
            its_color =
                scale.color(scale.normalizer().index(is_filled ? below / 2 + value / 2 : value));
        } else if (is_filled) {
            its_color = with_coverage(color, index > 0 ? 255 * index / round.count : 0);
        }
        const float rounded = nearest_float(value);
        table->levels[index] = {value, rounded, nearest_float(value - rounded), its_color};
    }

private:
    LIGHTWELL_PORTABLE static float nearest_float(double value) {
        constexpr double largest = std::numeric_limits<float>::max();
        return static_cast<float>(fmax(-largest, fmin(value, largest)));
    }
};

}  // namespace lightwell::plot
