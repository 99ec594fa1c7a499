#include "io/float8.hpp"

#include <cmath>
#include <limits>

namespace lightwell::io {
namespace {

float finite_value(int code, int mantissa_bits, int bias) {
    const int one = 1 << mantissa_bits;
    const int exponent = (code & 0x7F) / one;
    const int digits = code % one + (exponent == 0 ? 0 : one);
    const int scale = (exponent == 0 ? 1 : exponent) - bias - mantissa_bits;
    return std::ldexp(static_cast<float>(digits), scale) * (code < 0x80 ? 1.0F : -1.0F);
}

float value_of(Float8 type, int code) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const int magnitude = code & 0x7F;
    switch (type) {
        case Float8::e4m3fn: return magnitude == 0x7F ? nan : finite_value(code, 3, 7);
        case Float8::e4m3fnuz: return code == 0x80 ? nan : finite_value(code, 3, 8);
        case Float8::e5m2:
            if (magnitude == 0x7C) {
                return code < 0x80 ? infinity : -infinity;
            }
            return magnitude > 0x7C ? nan : finite_value(code, 2, 15);
        case Float8::e5m2fnuz: return code == 0x80 ? nan : finite_value(code, 2, 16);
        case Float8::e8m0fnu: return code == 0xFF ? nan : std::ldexp(1.0F, code - 127);
    }
    return nan;
}

}  // namespace

std::array<float, 256> values_of(Float8 type) {
    std::array<float, 256> values{};
    for (int code = 0; code < 256; ++code) {
        values.at(code) = value_of(type, code);
    }
    return values;
}

}  // namespace lightwell::io
