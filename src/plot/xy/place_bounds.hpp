#pragma once

#include "plot/xy/coordinates.hpp"

namespace lightwell::plot {

/// A reduction to the bounds of what `shapes.for_each_place(x, y, visit)` visits at each index.
template <class Shapes>
struct FindPlaceBounds {
    struct Partial {
        Extremes<double> x;
        Extremes<double> y;

        LIGHTWELL_PORTABLE void merge(const Partial& other) {
            x.widen(other.x.low, other.x.high);
            y.widen(other.y.low, other.y.high);
        }
    };

    Shapes shapes;
    Scales scales;
    SharedBounds* bounds;

    LIGHTWELL_PORTABLE void add(Partial& partial, std::int64_t x, std::int64_t y) const {
        shapes.for_each_place(x, y, [&](Point at) {
            if (has_place(at.x, scales.x) && has_place(at.y, scales.y)) {
                partial.merge({{at.x, at.x}, {at.y, at.y}});
            }
        });
    }
    LIGHTWELL_PORTABLE void publish(const Partial& partial) const {
        bounds->x.include(partial.x);
        bounds->y.include(partial.y);
    }
};

}  // namespace lightwell::plot
