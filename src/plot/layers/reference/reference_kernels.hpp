#pragma once

#include "plot/canvas/canvas.hpp"
#include "plot/canvas/stitches.hpp"
#include "plot/data/value_range.hpp"

namespace lightwell::plot {

struct IncludePlaces {
    Extremes<double> places;
    SharedRange* range;

    LIGHTWELL_PORTABLE void operator()(std::int64_t /*x*/, std::int64_t /*y*/) const {
        range->include(places);
    }
};

/// Fills a canvas, but for the breaks along it.
struct PaintReference {
    Canvas canvas;
    Pixel color;
    bool is_upright;
    Stitches stitches;
    int unit;  ///< In pixels.

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const auto along = static_cast<int>(is_upright ? canvas.height - 1 - y : x);
        if (stitches.has_ink(along / unit)) {
            canvas.blend(x, y, color);
        }
    }
};

}  // namespace lightwell::plot
