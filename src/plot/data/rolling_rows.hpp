#pragma once

#include "core/work_memory.hpp"
#include "plot/data/raster.hpp"

namespace lightwell::plot {

/// A stretch of numbered rows in one block of memory, for a frame's kernels. The stretch moves on
/// and grows, and on average each row is copied only a few times.
class RollingRows {
public:
    /// Makes room for the rows from `first` to `end`, and returns the first that it lacks: the
    /// caller fills in the rest, and then calls `set_filled`. Rows keep their size.
    [[nodiscard]] std::int64_t move_to(const core::Queue& queue, std::int64_t row_bytes,
                                       std::int64_t first, std::int64_t end);
    void set_filled(std::int64_t end) { end_ = end; }
    void forget() { end_ = base_; }

    [[nodiscard]] std::byte* at(std::int64_t row) const {
        return memory_.data() + (row - base_) * row_bytes_;
    }
    /// The filled rows from `first` on.
    [[nodiscard]] Raster from(std::int64_t first, DType dtype) const {
        const std::int64_t size = size_of(dtype);
        return {at(first), dtype, 1, end_ - first, row_bytes_ / size, row_bytes_, size};
    }

private:
    core::WorkMemory memory_;
    std::int64_t row_bytes_ = 0;
    std::int64_t base_ = 0;  ///< The row at the start of the memory.
    std::int64_t end_ = 0;
};

}  // namespace lightwell::plot
