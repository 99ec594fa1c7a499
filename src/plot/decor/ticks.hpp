#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "kernel/float16.hpp"

// Round ticks and their labels. A colour bar's range never leaves the device, so this runs in
// kernels too: no library formatting, and only arithmetic that every device rounds alike.

namespace lightwell::plot {

/// The characters of a `Label`. '-' is drawn as a minus sign, and 'x' as a multiplication sign.
inline constexpr std::string_view label_characters = "0123456789.-+ex ";

struct Label {
    static constexpr int capacity = 40;
    std::array<char, capacity> text{};
    int length = 0;

    LIGHTWELL_PORTABLE void append(char character) {
        if (length < capacity) {
            text[length++] = character;
        }
    }
    [[nodiscard]] std::string_view view() const { return {text.data(), std::size_t(length)}; }
};

namespace decimal {

LIGHTWELL_PORTABLE std::int64_t magnitude(std::int64_t value) {
    return value < 0 ? -value : value;
}

LIGHTWELL_PORTABLE int digit_count(std::int64_t value) {
    int count = 1;
    for (std::int64_t rest = magnitude(value); rest >= 10; rest /= 10) {
        ++count;
    }
    return count;
}

/// `value` times 10^exponent, in steps that a double holds exactly.
LIGHTWELL_PORTABLE double scale(double value, int exponent) {
    for (int rest = exponent < 0 ? -exponent : exponent; rest > 0; rest -= 22) {
        double power = 1;
        for (int step = 0; step < rest && step < 22; ++step) {
            power *= 10;
        }
        value = exponent < 0 ? value / power : value * power;
    }
    return value;
}

/// The e for which 10^e <= value < 10^(e + 1). `value` is finite and positive.
LIGHTWELL_PORTABLE int exponent_of(double value) {
    const auto binary = static_cast<int>(kernel::bit_cast<std::uint64_t>(value) >> 52) - 1023;
    int exponent = binary * 301 / 1000 + 1;
    while (scale(value, -exponent) < 1) {
        --exponent;
    }
    return exponent;
}

/// The characters, but for a sign, of `units` x 10^exponent written out in full.
LIGHTWELL_PORTABLE int plain_length(std::int64_t units, int exponent) {
    const int digits = digit_count(units);
    return exponent >= 0 ? digits + exponent : (digits > -exponent ? digits : 1 - exponent) + 1;
}

LIGHTWELL_PORTABLE void append_plain(Label& label, std::int64_t units, int exponent) {
    if (units < 0) {
        label.append('-');
    }
    const int length = plain_length(units, units == 0 && exponent > 0 ? 0 : exponent);
    const int first = label.length;
    for (int place = 0; place < length; ++place) {
        label.append('0');
    }
    std::int64_t rest = magnitude(units);
    for (int place = exponent > 0 ? exponent : 0; place < length; ++place) {
        const bool is_point = exponent < 0 && place == -exponent;
        if (first + length - 1 - place < Label::capacity) {
            label.text[first + length - 1 - place] = is_point ? '.' : char('0' + rest % 10);
        }
        rest /= is_point ? 1 : 10;
    }
}

/// In full where that is short, else as in 1.25e-9.
LIGHTWELL_PORTABLE void append_shortest(Label& label, std::int64_t units, int exponent) {
    for (; units != 0 && units % 10 == 0; units /= 10) {
        ++exponent;
    }
    const int digits = digit_count(units);
    if (plain_length(units, exponent) <= digits + 3) {
        append_plain(label, units, exponent);
        return;
    }
    append_plain(label, units, 1 - digits);
    label.append('e');
    append_plain(label, exponent + digits - 1, 0);
}

}  // namespace decimal

struct TickRules {
    int most = 8;           ///< At least 3.
    int longest_label = 6;  ///< Characters, not counting a sign; at least 5.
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
            note.append('1');
            note.append('e');
            decimal::append_plain(note, power, 0);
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
        Ticks ticks = spacing > 0 ? spaced(low, high, spacing, rules.whole_numbers)
                                  : only(low, rules.longest_label - 1);
        ticks.shorten_labels(rules.longest_label);
        return ticks;
    }

private:
    LIGHTWELL_PORTABLE static Ticks spaced(double low, double high, double spacing, bool whole) {
        const double least = whole && spacing < 1 ? 1 : spacing;
        Ticks ticks;
        ticks.exponent = decimal::exponent_of(least);
        const double leading = decimal::scale(least, -ticks.exponent);
        ticks.step = leading <= 1 || leading > 5 ? 1 : (leading <= 2 ? 2 : 5);
        ticks.exponent += leading > 5 ? 1 : 0;
        // A limit that misses a round number only by float32's rounding still gets that tick.
        constexpr double slack = 1e-4;
        const auto step = static_cast<double>(ticks.step);
        const double from = std::ceil(decimal::scale(low, -ticks.exponent) / step - slack);
        const double to = std::floor(decimal::scale(high, -ticks.exponent) / step + slack);
        ticks.first = static_cast<std::int64_t>(from) * ticks.step;
        ticks.count = static_cast<int>(to - from) + 1;
        return ticks;
    }

    LIGHTWELL_PORTABLE static Ticks only(double value, int digits) {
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
        }
        if (decimal::plain_length(largest - offset, exponent) > longest) {
            power = exponent + decimal::digit_count(largest - offset) - 1;
        }
    }
};

}  // namespace lightwell::plot
