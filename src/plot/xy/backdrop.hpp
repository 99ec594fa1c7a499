#pragma once

#include <cstdint>

#include "plot/xy/viewport.hpp"

namespace lightwell::plot {

/// The image that a panel's detections are drawn over, and whose pixels they count in.
struct Backdrop {
    /// In data coordinates, from the outer edge of the first column, and of the first row, to that
    /// of the last.
    Limits edges;
    std::int64_t columns;
    std::int64_t rows;
    bool is_even = true;  ///< Else it has coordinates, and `edges` do not say where it lies.

    friend constexpr bool operator==(const Backdrop&, const Backdrop&) = default;
};

}  // namespace lightwell::plot
