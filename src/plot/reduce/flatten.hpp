#pragma once

#include <array>

#include "core/work_memory.hpp"
#include "plot/data/raster.hpp"

namespace lightwell::plot {

/// The elements of an array of any shape, in no particular order, on as few axes as can reach them.
class Flattened {
public:
    struct Axis {
        std::int64_t count = 1;
        std::int64_t stride = 0;
    };
    using Axes = std::array<Axis, Dims::max_rank>;

    /// The view is `checked`.
    explicit Flattened(const ArrayView& view);

    /// How many times each element occurs, by broadcasting.
    [[nodiscard]] std::int64_t repeats() const { return repeats_; }
    [[nodiscard]] bool fits_a_raster() const { return rank_ <= 3; }
    [[nodiscard]] Raster raster() const;
    /// Copies the elements into one row, for when they do not fit a raster.
    [[nodiscard]] Raster gather(const core::Queue& queue, core::WorkMemory& memory) const;

private:
    const std::byte* data_;
    DType dtype_;
    Axes axes_{};  ///< The closest in memory first.
    int rank_ = 0;
    std::int64_t repeats_ = 1;
};

}  // namespace lightwell::plot
