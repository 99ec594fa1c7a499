#pragma once

#include "plot/reduce/aggregate.hpp"
#include "plot/xy/viewport.hpp"

namespace lightwell::plot {

/// One axis of a field, divided into cells whose centres are the nodes that contours run between.
struct ContourAxis {
    AxisMap cells;     ///< Those in view, and a border; none if the field is out of sight.
    double first = 0;  ///< The pixel of the first one's centre, from the left or the top.
    double pitch = 0;
    bool has_all = false;
};

/// The cells are the elements, or where those are smaller about a pixel wide. They are fixed to the
/// field, so that panning moves the contours and does not change them.
struct ContourCells {
    ContourAxis x;
    ContourAxis y;

    /// The field's outer `edges` are in data coordinates. Pixels look `reach` pixels around them.
    [[nodiscard]] static ContourCells in_view(const Raster& field, const Limits& edges,
                                              const Viewport& viewport, double reach);
    [[nodiscard]] bool empty() const { return x.cells.count() == 0 || y.cells.count() == 0; }
    [[nodiscard]] bool has_all() const { return x.has_all && y.has_all; }
    [[nodiscard]] AggregateRequest request() const { return {x.cells, y.cells}; }
};

/// A field's mean in each cell, on the device.
class ContourGrid {
public:
    /// Also widens `range`, unless it is null, by the elements that it reads.
    void measure(const core::Queue& queue, const Raster& field, const AggregateRequest& cells,
                 SharedRange* range);

    [[nodiscard]] const AggregateRequest& request() const { return request_; }
    /// Only if there are cells.
    [[nodiscard]] const Raster& means() const { return means_.result(); }

private:
    AggregateRequest request_;
    Aggregator means_;
};

}  // namespace lightwell::plot
