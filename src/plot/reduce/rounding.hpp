#pragma once

#include "kernel/elements.hpp"
#include "plot/color/color_mapping.hpp"

namespace lightwell::plot {

/// The type in which NumPy works out an array's percentiles and bin edges.
[[nodiscard]] inline Precision numpy_precision_of(DType dtype) {
    return kernel::is_floating_dtype(dtype) ? precision_of(dtype) : Precision::float64;
}

LIGHTWELL_PORTABLE double rounded_to(Precision precision, double value) {
    if (precision == Precision::float16) {
        return kernel::round_to_float16(value);
    }
    return precision == Precision::float32 ? static_cast<float>(value) : value;
}

}  // namespace lightwell::plot
