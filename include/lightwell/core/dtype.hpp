#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace lightwell {

/// An array's element type, in the machine's byte order. A `boolean` is one byte, true unless zero.
enum class DType : std::uint8_t {
    boolean,
    int8,
    uint8,
    int16,
    uint16,
    int32,
    uint32,
    int64,
    uint64,
    float16,
    bfloat16,
    float32,
    float64,
};

/// Bytes in one element. Throws `invalid_argument` for a value outside the enumeration.
[[nodiscard]] std::int64_t size_of(DType dtype);

/// NumPy's name for the type, such as "float32".
[[nodiscard]] std::string_view to_string(DType dtype);

/// The element type of `bool`, `float`, `double` or an integer type.
template <class T>
[[nodiscard]] constexpr DType dtype_of() {
    using Plain = std::remove_cv_t<T>;
    if constexpr (std::is_same_v<Plain, bool>) {
        return DType::boolean;
    } else if constexpr (std::is_same_v<Plain, float>) {
        return DType::float32;
    } else if constexpr (std::is_same_v<Plain, double>) {
        return DType::float64;
    } else {
        static_assert(std::is_integral_v<Plain> && sizeof(Plain) <= 8, "this type has no DType");
        constexpr bool has_sign = std::is_signed_v<Plain>;
        switch (sizeof(Plain)) {
            case 1: return has_sign ? DType::int8 : DType::uint8;
            case 2: return has_sign ? DType::int16 : DType::uint16;
            case 4: return has_sign ? DType::int32 : DType::uint32;
            default: return has_sign ? DType::int64 : DType::uint64;
        }
    }
}

}  // namespace lightwell
