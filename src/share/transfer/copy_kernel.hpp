#pragma once

#include <cstddef>
#include <cstdint>

#include <lightwell/core/dims.hpp>

#include "kernel/portable.hpp"

namespace lightwell::share {

/// Copies between two layouts of one shape. `x` counts along the last axis, and `y` along the rest.
struct CopyElements {
    const std::byte* from;
    std::byte* to;
    Dims shape;
    Dims from_strides;
    Dims to_strides;
    int element_size;
    bool aligned;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const int last = shape.rank() - 1;
        const std::byte* source = from + x * from_strides[last];
        std::byte* target = to + x * to_strides[last];
        for (int axis = last - 1; axis >= 0; --axis) {
            const std::int64_t rest = axis > 0 ? y / shape[axis] : 0;
            source += (y - rest * shape[axis]) * from_strides[axis];
            target += (y - rest * shape[axis]) * to_strides[axis];
            y = rest;
        }
        if (aligned && element_size % 4 == 0) {
            for (int offset = 0; offset < element_size; offset += 4) {
                *reinterpret_cast<std::uint32_t*>(target + offset) =
                    *reinterpret_cast<const std::uint32_t*>(source + offset);
            }
        } else {
            for (int offset = 0; offset < element_size; ++offset) {
                target[offset] = source[offset];
            }
        }
    }
};

}  // namespace lightwell::share
