#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>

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

    [[nodiscard]] LIGHTWELL_PORTABLE const std::byte* at(std::int64_t row, std::int64_t column,
                                                         int channel = 0) const {
        return data + row * row_stride + column * column_stride + channel * channel_stride;
    }

    [[nodiscard]] bool empty() const { return rows == 0 || columns == 0; }

    [[nodiscard]] Raster transposed() const {
        return {data, dtype, channels, columns, rows, column_stride, row_stride, channel_stride};
    }

    /// With each broadcast row and column only once.
    [[nodiscard]] Raster distinct() const {
        Raster result = *this;
        result.rows = row_stride == 0 && rows > 1 ? 1 : rows;
        result.columns = column_stride == 0 && columns > 1 ? 1 : columns;
        return result;
    }

    [[nodiscard]] Operand operand() const {
        return {
            data, dtype, {rows, columns, channels}, {row_stride, column_stride, channel_stride}};
    }
};

/// The operand's first three axes. One axis makes a single row, and none an empty raster.
[[nodiscard]] inline Raster raster_of(const Operand& operand) {
    const auto& [data, dtype, shape, strides] = operand;
    if (shape.rank() < 2) {
        return {.data = data,
                .dtype = dtype,
                .rows = shape.rank(),
                .columns = shape[0],
                .column_stride = strides[0]};
    }
    const int channels = shape.rank() > 2 ? static_cast<int>(shape[2]) : 1;
    return {data, dtype, channels, shape[0], shape[1], strides[0], strides[1], strides[2]};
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
