#pragma once

#include "plot/reduce/bin_edges.hpp"
#include "plot/xy/layer2d.hpp"

namespace lightwell::plot {

struct Bars {
    const double* edges = nullptr;
    const std::uint64_t* counts = nullptr;  ///< And after them, their total.
    int bins = 0;
    bool is_density = false;
    bool has_spare_bins = false;  ///< The empty ones at the end.
    /// Its bins hold integers, and a range that ends between two levels has cut the outer edges.
    bool is_cut = false;

    [[nodiscard]] LIGHTWELL_PORTABLE double height(std::int64_t bin) const {
        const auto count = static_cast<double>(counts[bin]);
        const double left = is_cut ? ceil(edges[bin]) : edges[bin];
        const double right = is_cut ? floor(edges[bin + 1]) + 1 : edges[bin + 1];
        return is_density && count > 0 ? count / (right - left) / static_cast<double>(counts[bins])
                                       : count;
    }
};

/// On a grid of the bins.
struct BoundBars {
    Bars bars;
    Scales scales;
    bool bounds_x;
    SharedBounds* bounds;

    LIGHTWELL_PORTABLE void operator()(std::int64_t bin, std::int64_t /*y*/) const {
        const double left = bars.edges[bin];
        const double right = bars.edges[bin + 1];
        if ((scales.x == AxisScale::log && right <= 0) ||
            (bars.has_spare_bins && bars.counts[bin] == 0)) {
            return;
        }
        if (scales.x == AxisScale::log) {
            // A bar that reaches zero has no left end, and shows for a decade.
            bounds->x.include(Extremes<double>{left > 0 ? left : right / 10, right});
        } else if (bounds_x && (bars.has_spare_bins || bin == 0 || bin == bars.bins - 1)) {
            bounds->x.include(Extremes<double>{left, right});
        }
        const double height = bars.height(bin);
        if (height > 0 && std::isfinite(height)) {
            // On a log axis, the lowest bar needs some room below its top.
            bounds->y.include(Extremes<double>{height / 2, height});
        }
    }
};

/// Pixels along the y axis, counted from the end that has the lower values.
struct Rise {
    AxisTransform y;
    int height;

    [[nodiscard]] LIGHTWELL_PORTABLE double exactly(double value) const {
        return y.gain > 0 ? y(value) : height - y(value);
    }
    LIGHTWELL_PORTABLE int operator()(double value) const {
        const double place = exactly(value) + 0.5;
        return place > 0 ? static_cast<int>(place < height ? place : height) : 0;
    }
};

/// Finds how high each column of pixels is filled: by the bar under its centre, or by any taller
/// one too thin to be under a centre. Its grid is the columns and then the bins.
struct RaiseColumns {
    Bars bars;
    AxisTransform x;
    Rise rise;
    int width;
    int foot;
    std::uint64_t* tops;

    LIGHTWELL_PORTABLE void operator()(std::int64_t index, std::int64_t /*y*/) const {
        if (index < width) {
            const double centre = static_cast<double>(index) + 0.5;
            const auto is_passed = [&](double edge) {
                return x.gain > 0 ? pixel(edge) <= centre : pixel(edge) >= centre;
            };
            if (is_passed(bars.edges[0]) && !is_passed(bars.edges[bars.bins])) {
                raise(index, last_bin_where(bars.edges, bars.bins, is_passed));
            }
            return;
        }
        const std::int64_t bin = index - width;
        const double left = pixel(bars.edges[bin]);
        const double right = pixel(bars.edges[bin + 1]);
        const double middle = (left + right) / 2;
        if (fabs(right - left) < 1 && middle >= 0 && middle < width) {
            raise(static_cast<std::int64_t>(middle), bin);
        }
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE double pixel(double edge) const {
        return x(x.scale == AxisScale::log && edge < 0 ? 0 : edge);
    }

    LIGHTWELL_PORTABLE void raise(std::int64_t column, std::int64_t bin) const {
        const double height = bars.height(bin);
        if (height > 0 && rise.exactly(height) > 0) {
            // A bin that holds anything never looks empty.
            const int top = rise(height);
            kernel::atomic_max(&tops[column], top > foot ? top : foot + 1);
        }
    }
};

struct PaintBars {
    Canvas canvas;
    const std::uint64_t* tops;
    int foot;
    bool rises_upward;
    Pixel color;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const std::int64_t level = rises_upward ? canvas.height - 1 - y : y;
        if (level >= foot && level < static_cast<std::int64_t>(tops[x])) {
            canvas.blend(x, y, color);
        }
    }
};

}  // namespace lightwell::plot
