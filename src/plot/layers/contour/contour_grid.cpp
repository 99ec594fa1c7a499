#include "plot/layers/contour/contour_grid.hpp"

#include <algorithm>
#include <cmath>

#include "plot/layers/contour/contour_kernels.hpp"

namespace lightwell::plot {
namespace {

/// For elements that run from pixel `start` to `stop`.
ContourAxis contour_axis(std::int64_t elements, double start, double stop, int pixels,
                         double reach) {
    if (elements == 0 || !std::isfinite(stop - start) || start == stop) {
        return {};
    }
    // A wide line gets wider cells, so that a pixel never looks at many.
    constexpr double most_cells = 65000;
    const double finest = std::max({1.0, reach / most_contour_reach, pixels / most_cells});
    const auto total = static_cast<double>(elements);
    const double cells = std::clamp(std::floor(std::abs(stop - start) / finest + 1e-6), 1.0, total);
    const double pitch = (stop - start) / cells;
    const auto [near, far] =
        std::minmax({(-reach - start) / pitch, (pixels + reach - start) / pitch});
    const double first = std::max(std::floor(near) - 1, 0.0);
    const double end = std::min(std::ceil(far) + 1, cells);
    if (!(first < end && far > 0 && near < cells)) {
        return {};
    }
    const auto count = static_cast<int>(end - first);
    const auto position = [&](double cell) {
        return std::llround(cell * (total / cells) * fixed_one);
    };
    const Fixed past = std::min<Fixed>(position(end), elements * fixed_one);
    const Fixed begin = std::min<Fixed>(position(first), past - count * fixed_one);
    return {{begin, past - begin, count}, start + (first + 0.5) * pitch, pitch, count == cells};
}

}  // namespace

ContourCells ContourCells::in_view(const Raster& field, const Limits& edges,
                                   const Viewport& viewport, double reach) {
    const Rect& area = viewport.area;
    if (area.empty()) {
        return {};
    }
    return {contour_axis(field.columns, viewport.x()(edges.x.from), viewport.x()(edges.x.to),
                         area.width, reach),
            contour_axis(field.rows, area.height - viewport.y()(edges.y.from),
                         area.height - viewport.y()(edges.y.to), area.height, reach)};
}

void ContourGrid::measure(const core::Queue& queue, const Raster& field,
                          const AggregateRequest& cells, SharedRange* range) {
    request_ = cells;
    if (cells.x.count() == 0 || cells.y.count() == 0) {
        return;
    }
    // Along a broadcast axis, one element stands for a whole cell.
    const auto read = [](const AxisMap& map, std::int64_t stride) {
        return stride == 0 ? AxisMap::of_elements(0, map.count()) : map;
    };
    means_.run(queue, field, {read(cells.x, field.column_stride), read(cells.y, field.row_stride)},
               range, {Spoilt::mended_if_many});
}

}  // namespace lightwell::plot
