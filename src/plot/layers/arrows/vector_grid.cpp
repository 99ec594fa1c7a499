#include "plot/layers/arrows/vector_grid.hpp"

#include <algorithm>
#include <cmath>

#include "core/trace.hpp"
#include "kernel/reduce.hpp"

namespace lightwell::plot {
namespace {

/// Divides elements that run from pixel `start` to `stop` into cells at least `spacing` wide. The
/// cells are fixed to the field, so that panning moves the arrows and does not change them.
Thinned thin(std::int64_t elements, double start, double stop, int pixels, double spacing) {
    if (elements == 0 || !std::isfinite(stop - start) || start == stop) {
        return {};
    }
    const auto total = static_cast<double>(elements);
    const double group = std::ceil(spacing * total / std::abs(stop - start) * (1 - 1e-9));
    const double cells = std::max(std::floor(total / std::max(group, 1.0)), 1.0);
    const double pitch = (stop - start) / cells;
    const double near = -start / pitch;
    const double far = (pixels - start) / pitch;
    const double first = std::max(std::floor(std::min(near, far)) - 1, 0.0);
    const double end = std::min(std::ceil(std::max(near, far)) + 1, cells);
    if (!(first < end)) {
        return {};
    }
    const auto count = static_cast<int>(end - first);
    const auto position = [&](double cell) {
        return std::llround(cell * (total / cells) * fixed_one);
    };
    const Fixed past = std::min<Fixed>(position(end), elements * fixed_one);
    const Fixed begin = std::min<Fixed>(position(first), past - count * fixed_one);
    return {{begin, past - begin, count}, {start + (first + 0.5) * pitch, pitch, count}};
}

}  // namespace

ArrowCells ArrowCells::in_view(const Raster& field, const Limits& edges, const Viewport& viewport,
                               double spacing) {
    const Rect& area = viewport.area;
    if (area.empty()) {
        return {};
    }
    return {thin(field.columns, viewport.x()(edges.x.from), viewport.x()(edges.x.to), area.width,
                 spacing),
            thin(field.rows, area.height - viewport.y()(edges.y.from),
                 area.height - viewport.y()(edges.y.to), area.height, spacing)};
}

void FieldMeans::run(const core::Queue& queue, const Components& field,
                     const AggregateRequest& cells) {
    // Along a broadcast axis, one element stands for a whole cell.
    const auto read = [](const AxisMap& map, std::int64_t stride) {
        return stride == 0 ? AxisMap::of_elements(0, map.count()) : map;
    };
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        const Raster& raster = field.at(part);
        parts_.at(part).run(queue, raster,
                            {read(cells.x, raster.column_stride), read(cells.y, raster.row_stride)},
                            nullptr);
    }
}

void VectorGrid::measure(const core::Queue& queue, const Components& field,
                         const ArrowCells& cells) {
    const core::TraceRange trace("measure arrows");
    request_ = cells.request();
    magnitudes_.reserve(queue, sizeof(SharedRange));
    core::fill_zero(queue, magnitudes_.data(), sizeof(SharedRange));
    if (cells.count() == 0) {
        return;
    }
    means_.run(queue, field, request_);
    vectors_.reserve(queue, cells.count() * std::int64_t{sizeof(Point)});
    const Components means = means_.result();
    kernel::reduce(queue, {cells.x.centres.count, cells.y.centres.count},
                   MeasureArrows{field[0], field[1], cells.x.cells, cells.y.cells, means[0],
                                 means[1], vectors(), magnitudes()});
}

}  // namespace lightwell::plot
