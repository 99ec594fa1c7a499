#include "plot/xy/placement.hpp"

#include <algorithm>
#include <cmath>

namespace lightwell::plot {

Placement place(std::int64_t elements, double start, double stop, int clip_begin, int clip_end,
                int border) {
    const bool backwards = stop < start;
    const double near = std::round(std::min(start, stop));
    // However far out the view is, the image keeps a pixel.
    const double far = std::max(std::round(std::max(start, stop)), near + 1);
    if (elements == 0 || !std::isfinite(stop - start) || near >= clip_end || far <= clip_begin) {
        return {};
    }
    const auto first_pixel = static_cast<int>(std::max<double>(near, clip_begin));
    const int count = static_cast<int>(std::min<double>(far, clip_end)) - first_pixel;

    const Fixed total = elements * fixed_one;
    const auto position = [&](int pixel) {
        const double fraction = ((backwards ? far - pixel : pixel - near)) / (far - near);
        return std::clamp<Fixed>(std::llround(fraction * static_cast<double>(total)), 0, total);
    };
    const Fixed left = position(first_pixel);
    const Fixed right = position(first_pixel + count);
    const Fixed low = std::min({left, right, total - 1});
    const Fixed high = std::max({left, right, low + 1});

    // The centre of the outermost pixel must not round onto the far edge of the last element.
    const Fixed length = high - low - (high - low <= 2 * Fixed{count} ? 1 : 0);
    const auto directed = [&](Fixed begin, Fixed extent) {
        return backwards ? AxisMap(begin + extent, -extent, count) : AxisMap(begin, extent, count);
    };

    Placement placement;
    placement.first_pixel = first_pixel;
    placement.pixels = directed(low, length);
    placement.reduces = length > count * fixed_one;
    placement.shows_all = low == 0 && high == total;
    if (placement.reduces) {
        placement.cells = {low, length, count};
        placement.from_cells = directed(0, count * fixed_one);
    } else {
        constexpr std::int64_t most_cells = 65535;
        const auto [least, most] =
            std::minmax({placement.pixels.nearest(0), placement.pixels.nearest(count - 1)});
        const int extra = most - least + 1 + 2 * Fixed{border} <= most_cells ? border : 0;
        const std::int64_t first = std::max<std::int64_t>(least - extra, 0);
        const std::int64_t last = std::min(most + extra, elements - 1);
        placement.cells = AxisMap::of_elements(first, last - first + 1);
        placement.from_cells = directed(low - first * fixed_one, length);
    }
    return placement;
}

}  // namespace lightwell::plot
