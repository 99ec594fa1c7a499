#include "plot/layers/masks/mask_map.hpp"

#include <algorithm>
#include <bit>

#include "core/trace.hpp"
#include "kernel/for_each.hpp"

namespace lightwell::plot {
namespace {

constexpr std::int64_t mask_owner_size = sizeof(MaskOwner);

}  // namespace

PlacedMasks PlacedMasks::in_view(const Raster& masks, const Limits& edges,
                                 const Viewport& viewport) {
    const Rect& area = viewport.area;
    if (area.empty() || masks.channels == 0) {
        return {};
    }
    const PlacedMasks placed{place(masks.columns, viewport.pixel_x(edges.x.from),
                                   viewport.pixel_x(edges.x.to), area.x, area.right(), 0),
                             place(masks.rows, viewport.pixel_y(edges.y.from),
                                   viewport.pixel_y(edges.y.to), area.y, area.bottom(), 0)};
    return placed.rect().empty() ? PlacedMasks{} : placed;
}

void MaskMap::pick(const core::Queue& queue, const MaskArrays& arrays, const AxisMap& x,
                   const AxisMap& y) {
    const core::TraceRange trace("pick masks");
    x_ = x;
    y_ = y;
    const kernel::Grid grid{x.count(), y.count()};
    if (grid.width == 0) {
        return;
    }
    class_count_ = arrays.classes.empty() ? 0 : arrays.classes.columns;
    if (class_count_ > 0) {
        // With room to spare, as the number of masks changes from frame to frame.
        const auto room = std::bit_ceil(std::max(static_cast<unsigned>(class_count_), 1024U));
        classes_.reserve(queue, room * mask_owner_size);
        kernel::for_each(queue, {class_count_}, ReadMaskClasses{arrays.classes, classes()});
    }
    owners_.reserve(queue, grid.width * grid.height * mask_owner_size);
    const MaskCells cells{arrays.masks, x, y, owners_.as<MaskOwner>()};
    const PickMaskBytes bytes{{cells, classes(), static_cast<float>(arrays.threshold)}};
    if (!arrays.is_stack) {
        kernel::for_each(queue, grid, PickLabels{cells, arrays.background});
    } else if (bytes.is_possible()) {
        kernel::for_each(queue, {grid.width / PickMaskBytes::run, grid.height}, bytes);
    } else if (kernel::fits_float(arrays.masks.dtype)) {
        kernel::for_each(queue, grid, bytes.plain);
    } else {
        kernel::for_each(queue, grid, PickMasks<double>{cells, classes(), arrays.threshold});
    }
}

Raster MaskMap::owners() const {
    return {.data = owners_.data(),
            .dtype = DType::int32,
            .rows = y_.count(),
            .columns = x_.count(),
            .row_stride = x_.count() * mask_owner_size,
            .column_stride = mask_owner_size};
}

}  // namespace lightwell::plot
