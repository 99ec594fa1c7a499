#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "plot/layers/image/image_reducer.hpp"

// Where a digest's two pictures of an array lie: the part that was in view, and a coarse overview.

namespace lightwell::plot {

[[nodiscard]] inline PlacedImage place_overview(const Raster& array, const ImageOptions& options) {
    constexpr std::int64_t longest_side = 1024;
    const Rect all{0, 0, static_cast<int>(std::min(array.distinct().columns, longest_side)),
                   static_cast<int>(std::min(array.distinct().rows, longest_side))};
    return PlacedImage::within(all, array, {{0, double(all.width)}, {0, double(all.height)}},
                               options);
}

/// The outer edges of the map's cells, as fractions of the way along the axis.
[[nodiscard]] inline Interval share_of(const AxisMap& map, std::int64_t elements) {
    // A placement's last cell may end a hair short.
    const auto fraction = [total = elements * fixed_one](Fixed position) {
        return position + 1 >= total ? 1
                                     : static_cast<double>(position) / static_cast<double>(total);
    };
    return {fraction(map.begin()), fraction(map.begin() + map.length())};
}

/// The edges of a share of an array that has these edges.
[[nodiscard]] inline Limits part_of(const Limits& edges, const Limits& share) {
    const auto along = [](Interval whole, Interval part) {
        return Interval{std::lerp(whole.from, whole.to, part.from),
                        std::lerp(whole.from, whole.to, part.to)};
    };
    return {along(edges.x, share.x), along(edges.y, share.y)};
}

/// What is left of `all` without a hole that is within it or empty. Some of them may be empty.
[[nodiscard]] inline std::array<Rect, 4> sides_around(const Rect& hole, const Rect& all) {
    if (hole.empty()) {
        return {all};
    }
    return {{{all.x, all.y, all.width, hole.y - all.y},
             {all.x, hole.bottom(), all.width, all.bottom() - hole.bottom()},
             {all.x, hole.y, hole.x - all.x, hole.height},
             {hole.right(), hole.y, all.right() - hole.right(), hole.height}}};
}

}  // namespace lightwell::plot
