#pragma once

#include <cmath>

#include "kernel/elements.hpp"
#include "plot/layer.hpp"
#include "plot/xy/typeset.hpp"

namespace lightwell::plot {

/// Equal cells along one direction of the frame, in pixels. They may run backwards.
struct CellRun {
    double start;
    double size;
    double pitch;
    std::int64_t count;
};

/// An integer of any element type.
struct ClassNumber {
    std::uint64_t magnitude;
    bool is_negative;

    [[nodiscard]] LIGHTWELL_PORTABLE static ClassNumber at(const std::byte* address, DType dtype) {
        if (dtype == DType::int64 || dtype == DType::uint64) {
            const auto bits = kernel::load<std::uint64_t>(address);
            const bool is_negative = dtype == DType::int64 && bits >> 63 != 0;
            return {is_negative ? 0 - bits : bits, is_negative};
        }
        const double value = kernel::load_value(address, dtype);
        return {static_cast<std::uint64_t>(fabs(value)), value < 0};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE bool is_index_of(std::size_t count) const {
        return !is_negative && magnitude < count;
    }
};

/// A label for each of a grid's first `count` cells, row by row.
struct CellLabels {
    CellRun across;
    CellRun down;
    std::int64_t count;
    Rect clip;
    LabelTexts texts;
    /// A row of integers on the device. Each is its cell's index among the texts, or else is itself
    /// the label. If this is empty, the cells have the texts in order.
    Raster numbers;
};

/// Writes for a layer, which knows no font.
class CellLabelWriter {
public:
    CellLabelWriter() = default;
    virtual ~CellLabelWriter() = default;
    CellLabelWriter(const CellLabelWriter&) = delete;
    CellLabelWriter& operator=(const CellLabelWriter&) = delete;

    /// It does not wait for the numbers, and leaves out labels whose cells are too small.
    virtual void write(const Surface& surface, const CellLabels& labels) = 0;
};

}  // namespace lightwell::plot
