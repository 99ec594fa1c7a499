#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "kernel/elements.hpp"
#include "plot/data/raster.hpp"
#include "plot/reduce/magnitude.hpp"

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

/// The values along a raster's row, or the magnitudes that they make with the next channel's.
template <class Value>
[[nodiscard]] const Value* values_of_run(const Raster& raster, const std::byte* from, int count,
                                         bool of_magnitude, Value* buffer) {
    const Value* values = values_of_run(from, raster.dtype, raster.column_stride, count, buffer);
    if (!of_magnitude) {
        return values;
    }
    constexpr int piece = 256;
    std::array<Value, piece> others;
    for (int done = 0; done < count; done += piece) {
        const int size = std::min(piece, count - done);
        load_run(from + raster.channel_stride + done * raster.column_stride, raster.dtype,
                 raster.column_stride, size, others.data());
        for (int at = 0; at < size; ++at) {
            buffer[done + at] = magnitude(values[done + at], others[at]);
        }
    }
    return buffer;
}

}  // namespace lightwell::plot
