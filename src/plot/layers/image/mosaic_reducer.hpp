#pragma once

#include "plot/layers/image/image_reducer.hpp"
#include "plot/layers/image/mosaic.hpp"

namespace lightwell::plot {

/// Reduces the part of a mosaic that is in view to a cell for each pixel, or for each element where
/// those are larger. So its memory follows the picture, and not the batch.
class MosaicReducer {
public:
    struct Method {
        bool takes_nearest = false;
        bool weighs_by_alpha = false;

        friend bool operator==(const Method&, const Method&) = default;
    };

    /// `placed` is that of the mosaic's `outline`, and is not empty.
    void run(const core::Queue& queue, const Mosaic& mosaic, const PlacedImage& placed,
             Method method);

    // The rest is of the last run.
    /// After its channels comes one more: the share of each cell that is not padding.
    [[nodiscard]] const Raster& cells() const { return cells_; }
    [[nodiscard]] const PlacedImage& placed() const { return placed_; }
    /// Whether another run on the same batch would give the same cells.
    [[nodiscard]] bool serves(const PlacedImage& placed, Method method) const {
        return placed.x.cells == placed_.x.cells && placed.y.cells == placed_.y.cells &&
               method == method_;
    }

private:
    core::WorkMemory planes_;
    core::WorkMemory tallies_;
    Raster cells_;
    PlacedImage placed_{};
    Method method_;
};

/// Widens `range` by the finite elements of a `batch_operand`.
void widen_by_batch(const core::Queue& queue, const Operand& batch, SharedRange* range);

}  // namespace lightwell::plot
