#pragma once

#include "kernel/elements.hpp"
#include "plot/data/raster.hpp"
#include "plot/reduce/axis_map.hpp"

namespace lightwell::plot {

/// Dense memory for `rows` by `columns` elements like the raster's, with their channels together.
[[nodiscard]] inline Raster dense_like(const Raster& raster, std::int64_t rows,
                                       std::int64_t columns) {
    const std::int64_t size = size_of(raster.dtype);
    const std::int64_t element = size * raster.channels;
    return Raster{nullptr, raster.dtype,      raster.channels, rows,
                  columns, columns * element, element,         size}
        .with_mask(raster.mask());
}

/// Copies all channels of an element, bit for bit, to where `dense_like` has room for them.
LIGHTWELL_PORTABLE void copy_element(const Raster& from, std::int64_t row, std::int64_t column,
                                     std::byte* to) {
    kernel::visit_dtype(from.dtype, [&](auto type) {
        using Element = decltype(type);
        for (int channel = 0; channel < from.channels; ++channel) {
            reinterpret_cast<Element*>(to)[channel] =
                kernel::load<Element>(from.at(row, column, channel));
        }
    });
}

/// Copies the element under the centre of each cell.
struct PickElements {
    Raster from;
    AxisMap x;
    AxisMap y;
    std::byte* to;
    std::int64_t element_bytes;

    LIGHTWELL_PORTABLE void operator()(std::int64_t column, std::int64_t row) const {
        copy_element(from, y.nearest(static_cast<int>(row)), x.nearest(static_cast<int>(column)),
                     to + (row * x.count() + column) * element_bytes);
    }
};

}  // namespace lightwell::plot
