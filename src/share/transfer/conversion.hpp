#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "kernel/elements.hpp"

/// Elements travel through a transfer as their bits, in the low end of 64.
namespace lightwell::share {

using Bits = std::uint64_t;

/// `size` is 1, 2, 4 or 8. The address may have any alignment.
LIGHTWELL_PORTABLE Bits load_bits(const std::byte* address, int size) {
    if (size > 1 && (reinterpret_cast<std::uintptr_t>(address) & (size - 1)) == 0) {
        return size == 2   ? kernel::load<std::uint16_t>(address)
               : size == 4 ? kernel::load<std::uint32_t>(address)
                           : kernel::load<std::uint64_t>(address);
    }
    auto bits = static_cast<Bits>(address[0]);
    for (int index = 1; index < size; ++index) {
        bits |= static_cast<Bits>(address[index]) << (8 * index);
    }
    return bits;
}

template <class Word>
LIGHTWELL_PORTABLE void store_word(std::byte* address, Bits bits) {
    const auto word = static_cast<Word>(bits);
#ifdef __CUDA_ARCH__
    *reinterpret_cast<Word*>(address) = word;
#else
    memcpy(address, &word, sizeof word);
#endif
}

LIGHTWELL_PORTABLE void store_bits(std::byte* address, int size, Bits bits) {
    if (size == 1 || (reinterpret_cast<std::uintptr_t>(address) & (size - 1)) != 0) {
        for (int index = 0; index < size; ++index) {
            address[index] = static_cast<std::byte>(bits >> (8 * index));
        }
    } else if (size == 2) {
        store_word<std::uint16_t>(address, bits);
    } else if (size == 4) {
        store_word<std::uint32_t>(address, bits);
    } else {
        store_word<std::uint64_t>(address, bits);
    }
}

LIGHTWELL_PORTABLE double decode(Bits bits, DType dtype) {
    return kernel::visit_dtype(dtype, [bits](auto element) -> double {
        memcpy(&element, &bits, sizeof element);
        return kernel::to_value(element);
    });
}

LIGHTWELL_PORTABLE Bits float16_bits(double value) {
#ifdef __CUDA_ARCH__
    return __half_as_ushort(__double2half(value));
#else
    const Bits sign = std::signbit(value) ? 0x8000 : 0;
    const auto size = static_cast<float>(kernel::round_to_float16(std::fabs(value)));
    if (!(size <= 65504)) {
        return std::isnan(value) ? 0x7FFF : sign | 0x7C00;
    }
    return sign | (size < 0x1p-14F ? static_cast<Bits>(size * 0x1p24F)
                                   : (kernel::bit_cast<std::uint32_t>(size) >> 13) - (112U << 10));
#endif
}

/// Rounds to nearest even. Integers saturate, and take NaN as 0.
LIGHTWELL_PORTABLE Bits encode(double value, DType dtype) {
    return kernel::visit_dtype(dtype, [value](auto element) -> Bits {
        using Element = decltype(element);
        if constexpr (std::is_same_v<Element, kernel::Boolean>) {
            return value != 0 ? 1 : 0;
        } else if constexpr (std::is_same_v<Element, kernel::Float16>) {
            return float16_bits(value);
        } else if constexpr (std::is_same_v<Element, kernel::BFloat16>) {
            const auto wide = kernel::bit_cast<std::uint32_t>(static_cast<float>(value));
            return std::isnan(value) ? 0x7FFF : (wide + 0x7FFF + ((wide >> 16) & 1)) >> 16;
        } else if constexpr (std::is_same_v<Element, float>) {
            return kernel::bit_cast<std::uint32_t>(static_cast<float>(value));
        } else if constexpr (std::is_same_v<Element, double>) {
            return kernel::bit_cast<Bits>(value);
        } else {
            constexpr Element lowest = std::numeric_limits<Element>::min();
            constexpr Element highest = std::numeric_limits<Element>::max();
            element = value >= static_cast<double>(highest) ? highest
                      : value > static_cast<double>(lowest) ? static_cast<Element>(std::rint(value))
                      : std::isnan(value)                   ? Element{0}
                                                            : lowest;
            return static_cast<std::make_unsigned_t<Element>>(element);
        }
    });
}

/// From one element type to another. The two `one`s are the values that stand for 1.0.
struct Conversion {
    DType from;
    DType to;
    double from_one;
    double to_one;

    LIGHTWELL_PORTABLE Bits operator()(Bits bits) const {
        if (from == to) {
            return bits;
        }
        double value = decode(bits, from);
        if (from_one != 1) {
            // A signed integer's lowest value is -1.0, as is the one above it.
            value = value < -from_one ? -1 : value / from_one;
        }
        if (to_one != 1) {
            value = (value < -1 ? -1 : value) * to_one;
        }
        return encode(value, to);
    }
};

}  // namespace lightwell::share
