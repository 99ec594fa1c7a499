#pragma once

#include <array>

#include "plot/color/color_scale.hpp"
#include "plot/decor/ticks.hpp"

namespace lightwell::plot {

/// How far along a colour bar a value lies, from 0 to 1.
class BarPlaces {
public:
    /// It reads the range once, for any number of values.
    LIGHTWELL_PORTABLE explicit BarPlaces(const ColorScale& scale)
        : scale_(scale), normalizer_(scale.normalizer()) {
        normalizer_.has_extremes = false;
    }

    LIGHTWELL_PORTABLE double operator()(double value) const {
        if (scale_.spacing.norm == Norm::equalize) {
            return (normalizer_.index(value) + 0.5) / scale_.count;
        }
        const double span = normalizer_.high / 2 - normalizer_.low / 2;
        const double place =
            span > 0 ? (scale_.spacing(value) / 2 - normalizer_.low / 2) / span : 0.5;
        return place < 0 ? 0 : (place > 1 ? 1 : place);
    }

private:
    const ColorScale& scale_;
    Normalizer normalizer_;
};

/// The ticks of an axis or a colour bar with any spacing.
class ScaleTicks {
public:
    static constexpr int capacity = 12;

    /// `low` and `high` are in order, and suit the spacing, which is not `equalize`.
    [[nodiscard]] LIGHTWELL_PORTABLE static ScaleTicks within(double low, double high,
                                                              const Spacing& spacing,
                                                              TickRules rules) {
        ScaleTicks ticks;
        const int most = rules.most < capacity ? rules.most : capacity;
        if (spacing.norm == Norm::log) {
            ticks.add_decades(low, high, low, most);
            if (ticks.listed_ < 2) {
                ticks = {};
                ticks.add_ones_twos_and_fives(low, high, most);
            }
        } else if (spacing.norm == Norm::symlog) {
            ticks.add_decades(low, high, spacing.linear_width, most);
        }
        if (ticks.listed_ < 2 || (spacing.norm == Norm::log && high < 6 * low)) {
            ticks.listed_ = 0;
            // Uneven spacing crowds one end.
            rules.most = spacing.is_linear() || rules.most < 6 ? rules.most : rules.most * 2 / 3;
            ticks.even_ = Ticks::within(low, high, rules);
        }
        return ticks;
    }

    /// The scale must have limits.
    [[nodiscard]] LIGHTWELL_PORTABLE static ScaleTicks of(const ColorScale& scale,
                                                          TickRules rules) {
        const auto [low, high] = scale.limits();
        rules.whole_numbers = scale.is_of_counts && high - low >= 1;
        if (scale.spacing.norm != Norm::equalize || low == high) {
            return within(low, high,
                          scale.spacing.norm == Norm::equalize ? Spacing{} : scale.spacing, rules);
        }
        ScaleTicks ticks;
        const int most = rules.most < capacity ? rules.most : capacity;
        const BarPlaces place_of(scale);
        double last_place = -1;
        for (int step = 0; step < most; ++step) {
            const double value = scale.spacing.thresholds[step * (scale.count - 1) / (most - 1)];
            const Ticks near = Ticks::only(value, value < 1e5 ? 5 : 2);
            const double place = place_of(near.value(0));
            if (place - last_place > 0.5 / most) {
                ticks.add(near.first, near.exponent);
                last_place = place;
            }
        }
        return ticks;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE int count() const { return listed_ + even_.count; }
    [[nodiscard]] LIGHTWELL_PORTABLE bool is_even() const { return listed_ == 0; }
    /// Whether each decade has its tick, so that the multiples between can be marked too.
    [[nodiscard]] bool marks_every_decade() const { return listed_ > 0 && decade_step_ <= 1; }

    [[nodiscard]] LIGHTWELL_PORTABLE double value(int index) const {
        return listed_ == 0 ? even_.value(index)
                            : decimal::scale(static_cast<double>(units_[index]), exponents_[index]);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Label label(int index) const {
        if (listed_ == 0) {
            return even_.label(index);
        }
        const std::int64_t units = units_[index];
        const int digits = decimal::digit_count(units);
        Label label;
        if (units == 0 ||
            (decade_step_ == 0 && decimal::plain_length(units, exponents_[index]) <= 6)) {
            decimal::append_plain(label, units, exponents_[index]);
            return label;
        }
        if (units == -1) {
            label.append('-');
        } else if (units != 1) {
            decimal::append_plain(label, units, 1 - digits);
            label.append('x');
        }
        decimal::append_power_of_ten(label, exponents_[index] + digits - 1);
        return label;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Label note() const { return even_.note(); }

private:
    /// As for even ticks, a limit that misses by float32's rounding still gets its tick.
    static constexpr double slack = 1 - 1e-6;

    LIGHTWELL_PORTABLE void add(std::int64_t units, int exponent) {
        if (listed_ < capacity) {
            units_[listed_] = units;
            exponents_[listed_++] = exponent;
        }
    }

    /// The exponents of the powers of ten between two positive values.
    struct Decades {
        int first = 1;
        int last = 0;

        Decades() = default;
        LIGHTWELL_PORTABLE Decades(double low, double high)
            : first(decimal::exponent_of(low * slack) + 1),
              last(decimal::exponent_of(high < 1e308 ? high / slack : high)) {}
        [[nodiscard]] LIGHTWELL_PORTABLE int count() const {
            return last >= first ? last - first + 1 : 0;
        }
    };

    /// The first of 1, 2, 3, 5, 10, 20, 30, 50 and so on that is at least `least`.
    LIGHTWELL_PORTABLE static int round_step(int least) {
        int power = 1;
        while (least > 5 * power) {
            power *= 10;
        }
        const int units = (least + power - 1) / power;
        return (units < 1 ? 1 : (units == 4 ? 5 : units)) * power;
    }

    /// Powers of ten of both signs that are at least `least` from zero, and zero itself.
    LIGHTWELL_PORTABLE void add_decades(double low, double high, double least, int most) {
        const Decades below = -low >= least ? Decades(fmax(-high, least), -low) : Decades();
        const Decades above = high >= least ? Decades(fmax(low, least), high) : Decades();
        const bool has_zero = low <= 0 && high >= 0;
        const int room = has_zero ? most - 1 : most;
        decade_step_ = round_step((below.count() + above.count() + room - 1) / room);
        // Beside zero, the first decade would be too close once others are skipped.
        const int nearest = has_zero ? decade_step_ / 2 : 0;
        for (int exponent = below.last; exponent >= below.first + nearest; --exponent) {
            if (exponent % decade_step_ == 0) {
                add(-1, exponent);
            }
        }
        if (has_zero) {
            add(0, 0);
        }
        for (int exponent = above.first + nearest; exponent <= above.last; ++exponent) {
            if (exponent % decade_step_ == 0) {
                add(1, exponent);
            }
        }
        listed_ = listed_ < most ? listed_ : most;
    }

    LIGHTWELL_PORTABLE void add_ones_twos_and_fives(double low, double high, int most) {
        const int first = decimal::exponent_of(low);
        for (int step = 0; step < 9 && listed_ < most; ++step) {
            const int units = step % 3 * (step % 3) + 1;
            const double value = decimal::scale(units, first + step / 3);
            if (value >= low * slack && value * slack <= high) {
                add(units, first + step / 3);
            }
        }
    }

    Ticks even_;
    int listed_ = 0;
    int decade_step_ = 0;  ///< Zero unless the ticks are decades.
    std::array<std::int64_t, capacity> units_{};
    std::array<int, capacity> exponents_{};
};

}  // namespace lightwell::plot
