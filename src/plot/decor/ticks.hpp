#pragma once

#include <cmath>
#include <cstdint>

#include "plot/decor/label.hpp"

namespace lightwell::plot {

struct TickRules {
    int most = 8;           ///< At least 4. A few ticks may be one more.
    int longest_label = 6;  ///< Characters, not counting a sign. Under 5, they may be one more.
    bool whole_numbers = false;
};

/// Tick i is at (first + i x step) x 10^exponent. What would make the labels too long, a power of
/// ten or a common offset, moves to a note: the value is label x 10^power + offset.
struct Ticks {
    int count = 0;
    std::int64_t first = 0;
    std::int64_t step = 0;
    int exponent = 0;
    int power = 0;
    std::int64_t offset = 0;  ///< In the units of `first`.

    [[nodiscard]] LIGHTWELL_PORTABLE double value(int index) const {
        return decimal::scale(static_cast<double>(first + index * step), exponent);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Label label(int index) const {
        Label label;
        decimal::append_plain(label, first + index * step - offset, exponent - power);
        return label;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Label note() const {
        Label note;
        if (power != 0) {
            note.append('x');
            decimal::append_power_of_ten(note, power);
        }
        if (power != 0 && offset != 0) {
            note.append(' ');
        }
        if (offset > 0) {
            note.append('+');
        }
        if (offset != 0) {
            decimal::append_shortest(note, offset, exponent);
        }
        return note;
    }

    /// `low` and `high` are finite and in order. If they are equal, that is the one tick.
    [[nodiscard]] LIGHTWELL_PORTABLE static Ticks within(double low, double high, TickRules rules) {
        const double spacing = (high / 2 - low / 2) / (rules.most - 1) * 2;
        Ticks ticks =
            spacing > 0 ? spaced(low, high, spacing, rules) : only(low, rules.longest_label - 1);
        ticks.shorten_labels(rules.longest_label);
        return ticks;
    }

    /// One tick, at a value rounded to so many digits.
    [[nodiscard]] LIGHTWELL_PORTABLE static Ticks only(double value, int digits) {
        Ticks ticks;
        ticks.count = 1;
        if (value != 0) {
            ticks.exponent = decimal::exponent_of(value < 0 ? -value : value) - digits + 1;
            ticks.first = std::llround(decimal::scale(value, -ticks.exponent));
        }
        for (; ticks.first != 0 && ticks.first % 10 == 0; ticks.first /= 10) {
            ++ticks.exponent;
        }
        return ticks;
    }

private:
    LIGHTWELL_PORTABLE static Ticks stepped(double low, double high, std::int64_t step,
                                            int exponent) {
        // A limit that misses a round number only by float32's rounding still gets that tick.
        constexpr double slack = 1e-4;
        const double from = std::ceil(decimal::scale(low, -exponent) / double(step) - slack);
        const double to = std::floor(decimal::scale(high, -exponent) / double(step) + slack);
        return {static_cast<int>(to - from) + 1, static_cast<std::int64_t>(from) * step, step,
                exponent};
    }

    LIGHTWELL_PORTABLE static Ticks spaced(double low, double high, double spacing,
                                           TickRules rules) {
        if (rules.whole_numbers && spacing <= 1) {
            if (const Ticks ones = stepped(low, high, 1, 0); ones.count > 0) {
                return ones;
            }
        }
        const int exponent = decimal::exponent_of(spacing);
        const double leading = decimal::scale(spacing, -exponent);
        const std::int64_t step = leading <= 1 || leading > 5 ? 1 : (leading <= 2 ? 2 : 5);
        const Ticks ticks = stepped(low, high, step, exponent + (leading > 5 ? 1 : 0));
        if (ticks.count > 2) {
            return ticks;
        }
        // One tick gives no scale, and two a poor one.
        const Ticks finer =
            stepped(low, high, step == 1 ? 5 : step / 2, ticks.exponent - (step == 1 ? 1 : 0));
        return ticks.count < 2 || finer.count <= rules.most + 1 ? finer : ticks;
    }

    LIGHTWELL_PORTABLE void shorten_labels(int longest) {
        const std::int64_t last = first + (count - 1) * step;
        const bool last_is_larger = decimal::magnitude(last) > decimal::magnitude(first);
        const std::int64_t largest = last_is_larger ? last : first;
        if (count == 0 || decimal::plain_length(largest, exponent) <= longest) {
            return;
        }
        if (decimal::digit_count(largest) >= longest) {
            std::int64_t round = 10;
            while (round <= last - first) {
                round *= 10;
            }
            offset = (last_is_larger ? first : last) / round * round;
            // One among the ticks is better if it is rounder: +1, and not +0.99999.
            const std::int64_t inner = largest / round * round;
            offset = inner / round % 10 == 0 ? inner : offset;
        }
        const std::int64_t farthest = first + last > 2 * offset ? last - offset : first - offset;
        if (decimal::plain_length(farthest, exponent) > longest) {
            power = exponent + decimal::digit_count(farthest) - 1;
        }
    }
};

}  // namespace lightwell::plot
