#pragma once

#include <array>

#include "plot/layers/arrows/arrow_kernels.hpp"
#include "plot/reduce/aggregate.hpp"

namespace lightwell::plot {

/// The u and the v of a field.
using Components = std::array<Raster, 2>;

/// One axis of a field, divided into cells that each get an arrow.
struct Thinned {
    AxisMap cells;  ///< Those in view, and a border; none if the field is out of sight.
    ArrowAxis centres{};
};

struct ArrowCells {
    Thinned x;
    Thinned y;

    /// The field's outer `edges` are in data coordinates, and `spacing` is in pixels.
    [[nodiscard]] static ArrowCells in_view(const Raster& field, const Limits& edges,
                                            const Viewport& viewport, double spacing);
    [[nodiscard]] std::int64_t count() const {
        return std::int64_t{x.centres.count} * y.centres.count;
    }
    [[nodiscard]] AggregateRequest request() const { return {x.cells, y.cells}; }
};

/// The mean of both components in each of a grid's cells.
class FieldMeans {
public:
    void run(const core::Queue& queue, const Components& field, const AggregateRequest& cells);
    [[nodiscard]] Components result() const { return {parts_[0].result(), parts_[1].result()}; }

private:
    std::array<Aggregator, 2> parts_;
};

/// A vector for each cell, and the range of their magnitudes, on the device.
class VectorGrid {
public:
    void measure(const core::Queue& queue, const Components& field, const ArrowCells& cells);

    [[nodiscard]] const AggregateRequest& request() const { return request_; }
    [[nodiscard]] Point* vectors() const { return vectors_.as<Point>(); }
    [[nodiscard]] SharedRange* magnitudes() const { return magnitudes_.as<SharedRange>(); }

private:
    AggregateRequest request_;
    FieldMeans means_;
    core::WorkMemory vectors_;
    core::WorkMemory magnitudes_;
};

}  // namespace lightwell::plot
