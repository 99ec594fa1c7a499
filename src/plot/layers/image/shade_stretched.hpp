#pragma once

#include "plot/layers/image/shade.hpp"

namespace lightwell::plot {

/// A kernel of colour images, whose black or white is an end of a range on the device.
template <class Shade>
struct ShadeStretched {
    Shade shade;
    const SharedRange* found;
    Extremes<double> given;  ///< An end that is infinite was not given.

    /// Colours that span nothing, as those of a flat image do, stay as they are.
    [[nodiscard]] LIGHTWELL_PORTABLE Shade prepare() const {
        const Extremes<double> range = found->get();
        const double black = std::isfinite(given.low) ? given.low : range.low;
        const double white = std::isfinite(given.high) ? given.high : range.high;
        Shade stretched = shade;
        if (black < white) {
            stretched.color.set_ends(black, white);
        }
        return stretched;
    }

    LIGHTWELL_PORTABLE void operator()(const Shade& stretched, std::int64_t x,
                                       std::int64_t y) const {
        stretched(x, y);
    }
};

}  // namespace lightwell::plot
