#pragma once

#include <cstddef>
#include <cstdint>

#include "kernel/elements.hpp"

namespace lightwell::plot {

/// Converts `count` elements, `stride` bytes apart, to their `ValueOf`. The host's kernels work on
/// such runs, so that only this step depends on the element type and on the stride.
void load_run(const std::byte* from, DType dtype, std::int64_t stride, int count, float* to);
void load_run(const std::byte* from, DType dtype, std::int64_t stride, int count, double* to);

/// The same, but an array that holds the values already, side by side, is read in place.
template <class Value>
[[nodiscard]] const Value* values_of_run(const std::byte* from, DType dtype, std::int64_t stride,
                                         int count, Value* buffer) {
    if (dtype == dtype_of<Value>() && stride == sizeof(Value) &&
        reinterpret_cast<std::uintptr_t>(from) % sizeof(Value) == 0) {
        return reinterpret_cast<const Value*>(from);
    }
    load_run(from, dtype, stride, count, buffer);
    return buffer;
}

}  // namespace lightwell::plot
