#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <lightwell/core/dtype.hpp>

#include "kernel/float16.hpp"

namespace lightwell::kernel {

/// Element types that C++ lacks, and `bool`, whose bytes in a user's array may be anything.
enum class Boolean : std::uint8_t {};
enum class Float16 : std::uint16_t {};
enum class BFloat16 : std::uint16_t {};

/// The floating type in which an element is computed with, as NumPy promotes it.
template <class Element>
using ValueOf =
    std::conditional_t<sizeof(Element) <= 2 || std::is_same_v<Element, float>, float, double>;

/// The unsigned integer of a float's or a double's size.
template <class Value>
using BitsOf = std::conditional_t<sizeof(Value) == 4, std::uint32_t, std::uint64_t>;

template <class Element>
LIGHTWELL_PORTABLE ValueOf<Element> to_value(Element element) {
    if constexpr (std::is_same_v<Element, Boolean>) {
        return static_cast<float>(static_cast<int>(static_cast<std::uint8_t>(element) != 0));
    } else if constexpr (std::is_same_v<Element, Float16>) {
        return float16_to_float(static_cast<std::uint16_t>(element));
    } else if constexpr (std::is_same_v<Element, BFloat16>) {
        return bfloat16_to_float(static_cast<std::uint16_t>(element));
    } else {
        return static_cast<ValueOf<Element>>(element);
    }
}

/// Calls `visitor(Element{})` with the C++ type of a valid `dtype`.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Visitor>
LIGHTWELL_PORTABLE auto visit_dtype(DType dtype, const Visitor& visitor) {
    // NOLINTBEGIN(bugprone-branch-clone): the branches differ in type
    switch (dtype) {
        case DType::boolean: return visitor(Boolean{});
        case DType::int8: return visitor(std::int8_t{});
        case DType::uint8: return visitor(std::uint8_t{});
        case DType::int16: return visitor(std::int16_t{});
        case DType::uint16: return visitor(std::uint16_t{});
        case DType::int32: return visitor(std::int32_t{});
        case DType::uint32: return visitor(std::uint32_t{});
        case DType::int64: return visitor(std::int64_t{});
        case DType::uint64: return visitor(std::uint64_t{});
        case DType::float16: return visitor(Float16{});
        case DType::bfloat16: return visitor(BFloat16{});
        case DType::float32: return visitor(float{});
        default: return visitor(double{});
    }
    // NOLINTEND(bugprone-branch-clone)
}

/// On CUDA the address must be a multiple of the element's size; the host takes any.
template <class Element>
LIGHTWELL_PORTABLE Element load(const std::byte* address) {
#ifdef __CUDA_ARCH__
    return *reinterpret_cast<const Element*>(address);
#else
    Element element;
    memcpy(&element, address, sizeof element);
    return element;
#endif
}

/// Reads an element whose type is known only at run time.
LIGHTWELL_PORTABLE double load_value(const std::byte* address, DType dtype) {
    return visit_dtype(dtype, [address](auto element) -> double {
        return to_value(load<decltype(element)>(address));
    });
}

/// The same, for a type whose `ValueOf` is no wider than `Value`. A float takes no double's work.
template <class Value>
LIGHTWELL_PORTABLE Value load_as(const std::byte* address, DType dtype) {
    if (dtype == dtype_of<Value>()) {
        return load<Value>(address);
    }
    return visit_dtype(dtype, [address](auto element) -> Value {
        if constexpr (sizeof(ValueOf<decltype(element)>) <= sizeof(Value)) {
            return to_value(load<decltype(element)>(address));
        } else {
            return 0;
        }
    });
}

template <class Element>
inline constexpr bool is_floating =
    std::is_floating_point_v<Element> || std::is_same_v<Element, Float16> ||
    std::is_same_v<Element, BFloat16>;

[[nodiscard]] inline bool is_floating_dtype(DType dtype) {
    return visit_dtype(dtype, [](auto element) { return is_floating<decltype(element)>; });
}

/// `ValueOf` at run time: float32 or float64.
[[nodiscard]] inline DType value_dtype(DType dtype) {
    return visit_dtype(dtype, [](auto element) { return dtype_of<ValueOf<decltype(element)>>(); });
}

/// Whether a float holds every element exactly.
[[nodiscard]] inline bool fits_float(DType dtype) {
    return value_dtype(dtype) == DType::float32;
}

}  // namespace lightwell::kernel
