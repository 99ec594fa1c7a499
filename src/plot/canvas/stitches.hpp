#pragma once

#include <lightwell/plot/line_options.hpp>

#include "kernel/portable.hpp"

namespace lightwell::plot {

/// The dashes of a line that runs along whole pixels: a bit for each unit of a length that repeats.
struct Stitches {
    unsigned inked = 1;  ///< From the lowest bit up.
    int period = 1;

    [[nodiscard]] static Stitches of(Dashes dashes) {
        switch (dashes) {
            case Dashes::dashed: return {0b1111, 6};
            case Dashes::dotted: return {0b1, 2};
            case Dashes::dash_dot: return {0b101111, 7};
            default: return {};
        }
    }

    [[nodiscard]] LIGHTWELL_PORTABLE bool has_ink(int unit) const {
        return (inked >> unit % period & 1U) != 0;
    }
};

}  // namespace lightwell::plot
