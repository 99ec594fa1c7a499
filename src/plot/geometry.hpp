#pragma once

#include <algorithm>

#include <lightwell/plot/figure_options.hpp>

namespace lightwell::plot {

/// Whole pixels, from the frame's top left corner.
struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    [[nodiscard]] constexpr int right() const { return x + width; }
    [[nodiscard]] constexpr int bottom() const { return y + height; }
    [[nodiscard]] constexpr bool empty() const { return width <= 0 || height <= 0; }

    [[nodiscard]] constexpr Rect intersection(const Rect& other) const {
        const int left = std::max(x, other.x);
        const int top = std::max(y, other.y);
        return {left, top, std::min(right(), other.right()) - left,
                std::min(bottom(), other.bottom()) - top};
    }

    friend constexpr bool operator==(const Rect&, const Rect&) = default;
};

struct Point {
    double x = 0;
    double y = 0;
};

struct Limits {
    Interval x;
    Interval y;

    friend constexpr bool operator==(const Limits&, const Limits&) = default;
};

/// Where data coordinates fall in the frame.
struct Viewport {
    Rect area;
    Limits limits;

    [[nodiscard]] double pixel_x(double x) const {
        return area.x + (x - limits.x.from) / (limits.x.to - limits.x.from) * area.width;
    }
    [[nodiscard]] double pixel_y(double y) const {
        return area.y + (y - limits.y.to) / (limits.y.from - limits.y.to) * area.height;
    }
    [[nodiscard]] Point data_at(Point pixel) const {
        return {limits.x.from + (pixel.x - area.x) / area.width * (limits.x.to - limits.x.from),
                limits.y.to + (pixel.y - area.y) / area.height * (limits.y.from - limits.y.to)};
    }

    friend constexpr bool operator==(const Viewport&, const Viewport&) = default;
};

}  // namespace lightwell::plot
