#pragma once

#include <cstdint>

#include <lightwell/core/array.hpp>

namespace lightwell::core {

/// The most elements that an array may have, in all and along one axis.
inline constexpr std::int64_t max_elements = std::int64_t{1} << 40;

/// Throws `invalid_argument` for a negative extent and `too_large` past `max_elements`.
[[nodiscard]] std::int64_t element_count(const Dims& shape);

[[nodiscard]] Dims contiguous_strides(DType dtype, const Dims& shape, Order order = Order::c);

/// Checks a user's view and returns it with explicit strides, zero on every axis of extent 1.
/// Offsets within the result cannot overflow. Throws `invalid_argument` or `too_large`.
[[nodiscard]] ArrayView checked(const ArrayView& view);

/// The bytes that a view touches, relative to its `data`. Empty for an empty array.
struct ByteRange {
    std::int64_t begin = 0;
    std::int64_t end = 0;
};

/// `view` must come from `checked`.
[[nodiscard]] ByteRange byte_range(const ArrayView& view);

/// Whether every element of a checked view starts at a multiple of its size.
[[nodiscard]] bool is_aligned(const ArrayView& view);

}  // namespace lightwell::core
