#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <utility>

#include "kernel/portable.hpp"
#include "plot/data/operand.hpp"

namespace lightwell::plot {

/// An operand as the kernels of flat plots see it: rows, columns and channels, with strides in
/// bytes.
struct Raster {
    const std::byte* data = nullptr;
    DType dtype = DType::float32;
    int channels = 1;
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t row_stride = 0;
    std::int64_t column_stride = 0;
    std::int64_t channel_stride = 0;
    /// It stands for a masked array of `masked_dtype`, as `ArrayView` describes.
    bool is_masked = false;
    DType masked_dtype = DType::float32;

    [[nodiscard]] LIGHTWELL_PORTABLE const std::byte* at(std::int64_t row, std::int64_t column,
                                                         int channel = 0) const {
        return data + row * row_stride + column * column_stride + channel * channel_stride;
    }

    [[nodiscard]] bool empty() const { return rows == 0 || columns == 0; }

    [[nodiscard]] Raster transposed() const {
        Raster result = *this;
        std::swap(result.rows, result.columns);
        std::swap(result.row_stride, result.column_stride);
        return result;
    }

    /// The type that says how its values are coloured.
    [[nodiscard]] DType users_dtype() const { return is_masked ? masked_dtype : dtype; }

    [[nodiscard]] std::optional<DType> mask() const {
        return is_masked ? std::optional(masked_dtype) : std::nullopt;
    }
    [[nodiscard]] Raster with_mask(std::optional<DType> its_dtype) const {
        Raster result = *this;
        result.is_masked = its_dtype.has_value();
        result.masked_dtype = its_dtype.value_or(DType::float32);
        return result;
    }

    /// With each broadcast row and column only once.
    [[nodiscard]] Raster distinct() const {
        Raster result = *this;
        result.rows = row_stride == 0 && rows > 1 ? 1 : rows;
        result.columns = column_stride == 0 && columns > 1 ? 1 : columns;
        return result;
    }

    [[nodiscard]] Operand operand() const {
        return {data,
                dtype,
                {rows, columns, channels},
                {row_stride, column_stride, channel_stride},
                mask()};
    }
};

/// The operand's first three axes. One axis makes a single row, and none an empty raster.
[[nodiscard]] inline Raster raster_of(const Operand& operand) {
    const auto& [data, dtype, shape, strides, mask, note] = operand;
    if (shape.rank() < 2) {
        return {.data = data,
                .dtype = dtype,
                .rows = shape.rank(),
                .columns = shape[0],
                .column_stride = strides[0]};
    }
    const int channels = shape.rank() > 2 ? static_cast<int>(shape[2]) : 1;
    return Raster{data, dtype, channels, shape[0], shape[1], strides[0], strides[1], strides[2]}
        .with_mask(mask);
}

/// Whether threads that sit side by side should walk down a column, not along a row, when they read
/// this many of each. They take the axis that is closer in memory, unless it is too short to share.
[[nodiscard]] inline bool reads_better_transposed(const Raster& raster, std::int64_t rows,
                                                  std::int64_t columns) {
    constexpr std::int64_t warp = 32;
    if (rows < warp || columns < warp) {
        return rows > columns;
    }
    return std::abs(raster.row_stride) < std::abs(raster.column_stride);
}

[[nodiscard]] inline bool reads_better_transposed(const Raster& raster) {
    return reads_better_transposed(raster, raster.rows, raster.columns);
}

}  // namespace lightwell::plot
