#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "plot/data/decimal.hpp"

// Numbers as text. A colour bar's range never leaves the device, so this runs in kernels too: no
// library formatting, and only arithmetic that every device rounds alike.

namespace lightwell::plot {

/// The characters of a `Label`, and what each is drawn as.
inline constexpr std::string_view label_characters = "0123456789.-+ex ABCDEFGHIJM";
inline constexpr std::u32string_view drawn_characters = U"0123456789.−+e× ⁰¹²³⁴⁵⁶⁷⁸⁹⁻";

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

/// As in 10³.
LIGHTWELL_PORTABLE void append_power_of_ten(Label& label, int exponent) {
    label.append('1');
    label.append('0');
    const int first = label.length;
    append_plain(label, exponent, 0);
    for (int at = first; at < label.length; ++at) {
        label.text[at] = label.text[at] == '-' ? 'M' : char(label.text[at] - '0' + 'A');
    }
}

}  // namespace decimal

}  // namespace lightwell::plot
