#pragma once

#include <cstdint>

#include "plot/reduce/axis_map.hpp"

namespace lightwell::plot {

/// Where one axis of an image lands in the frame.
struct Placement {
    int first_pixel = 0;
    AxisMap pixels;      ///< A cell a pixel; none if the image is out of sight.
    AxisMap cells;       ///< What to aggregate: the pixels, or the elements where those are wider.
    AxisMap from_cells;  ///< A cell a pixel, over the aggregate.
    bool reduces = false;  ///< A pixel is wider than an element.
    bool shows_all = false;

    [[nodiscard]] bool is_visible() const { return pixels.count() > 0; }
};

/// Places `elements`, whose first edge is at pixel `start` and whose last is at `stop`, within the
/// pixels from `clip_begin` to `clip_end`. The image's edges move to the nearest pixel's. Where
/// elements are wider than pixels, the cells include a `border` of them out of sight.
[[nodiscard]] Placement place(std::int64_t elements, double start, double stop, int clip_begin,
                              int clip_end, int border);

}  // namespace lightwell::plot
