#include "plot/xy/placement.hpp"

#include <algorithm>
#include <cmath>

namespace lightwell::plot {
namespace {

struct Stretch {
    Fixed begin;
    Fixed length;
};

/// For `count` pixels that are too narrow for `Fixed` to tell apart. It makes each a whole number
/// wide, and keeps the nearest edge of an element after the pixels whose centres are `before` it.
Stretch about_an_edge(Fixed begin, Fixed length, int count, Fixed edge, double before) {
    const Fixed step = std::max<Fixed>((length + count / 2) / count, 1);
    const auto passed = static_cast<int>(std::clamp<double>(before, 0, count));
    const Fixed anchored = edge - 1 - passed * step + step / 2;
    return {passed == 0       ? std::max(begin, anchored)
            : passed == count ? std::min(begin, anchored)
                              : anchored,
            step * count};
}

}  // namespace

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
    Fixed low = std::min({left, right, total - 1});
    const Fixed high = std::max({left, right, low + 1});

    Fixed length = high - low;
    if (constexpr Fixed narrowest = 8; length < narrowest * count) {
        const Fixed edge = (low + high + fixed_one) / 2 & -fixed_one;
        const double from_start =
            static_cast<double>(edge) / static_cast<double>(total) * (far - near);
        const double before =
            backwards ? first_pixel + count - far + from_start : near - first_pixel + from_start;
        const Stretch stretch = about_an_edge(low, length, count, edge, std::round(before));
        low = stretch.begin;
        length = stretch.length;
    }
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
