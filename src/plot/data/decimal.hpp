#pragma once

#include <cstdint>

#include "kernel/float16.hpp"

// Powers of ten, by arithmetic that every device rounds alike.
namespace lightwell::plot::decimal {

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

}  // namespace lightwell::plot::decimal
