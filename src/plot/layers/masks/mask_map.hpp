#pragma once

#include "core/work_memory.hpp"
#include "plot/layers/masks/mask_kernels.hpp"
#include "plot/xy/placement.hpp"
#include "plot/xy/viewport.hpp"

namespace lightwell::plot {

/// A label map or a stack, and how to read it.
struct MaskArrays {
    Raster masks;
    Raster classes;  ///< A single row, or empty.
    bool is_stack = false;
    double threshold = 0;
    std::int64_t background = -1;
};

/// Where the masks' grid lands, in the pixels of the frame.
struct PlacedMasks {
    Placement x{};
    Placement y{};

    /// Its outer `edges` are in data coordinates.
    [[nodiscard]] static PlacedMasks in_view(const Raster& masks, const Limits& edges,
                                             const Viewport& viewport);
    [[nodiscard]] Rect rect() const {
        return {x.first_pixel, y.first_pixel, x.pixels.count(), y.pixels.count()};
    }
};

/// The owner of each of a grid's cells, and the class of each owner, on the device.
class MaskMap {
public:
    /// A cell takes the element under its centre, as labels have no mean.
    void pick(const core::Queue& queue, const MaskArrays& arrays, const AxisMap& x,
              const AxisMap& y);

    [[nodiscard]] bool has_cells_of(const PlacedMasks& placed) const {
        return x_ == placed.x.cells && y_ == placed.y.cells;
    }
    /// `x` and `y` lay pixels over its cells.
    [[nodiscard]] MaskPixels pixels(const AxisMap& x, const AxisMap& y) const {
        return {owners_.as<MaskOwner>(), x_.count(), x, y, classes()};
    }
    [[nodiscard]] Raster owners() const;
    [[nodiscard]] std::int64_t bytes() const { return owners_.size(); }

private:
    [[nodiscard]] MaskOwner* classes() const {
        return class_count_ > 0 ? classes_.as<MaskOwner>() : nullptr;
    }

    AxisMap x_;
    AxisMap y_;
    std::int64_t class_count_ = 0;
    core::WorkMemory owners_;
    core::WorkMemory classes_;
};

}  // namespace lightwell::plot
