#pragma once

#include <cmath>

#include <lightwell/plot/axes_options.hpp>

#include "kernel/portable.hpp"
#include "plot/canvas/geometry.hpp"

namespace lightwell::plot {

/// A value as an axis spaces it. On a log axis, one that is not positive gives NaN or -infinity.
LIGHTWELL_PORTABLE double spaced(double value, AxisScale scale) {
    return scale == AxisScale::log ? log10(value) : value;
}

[[nodiscard]] inline double unspaced(double value, AxisScale scale) {
    return scale == AxisScale::log ? std::pow(10.0, value) : value;
}

/// Takes data to pixels from the left or the bottom of the axes: 0 at `from`, the axes' width or
/// height at `to`. It subtracts first, so that data far from zero keeps its precision.
struct AxisTransform {
    AxisScale scale;
    double origin;
    double gain;

    AxisTransform() = default;
    AxisTransform(Interval limits, AxisScale axis_scale, int pixels)
        : scale(axis_scale),
          origin(spaced(limits.from, scale)),
          gain(pixels / (spaced(limits.to, scale) - origin)) {}

    LIGHTWELL_PORTABLE double operator()(double value) const {
        return (spaced(value, scale) - origin) * gain;
    }
    [[nodiscard]] double value_at(double pixels) const {
        return unspaced(origin + pixels / gain, scale);
    }
};

struct Limits {
    Interval x;
    Interval y;

    friend constexpr bool operator==(const Limits&, const Limits&) = default;
};

struct Scales {
    AxisScale x = AxisScale::linear;
    AxisScale y = AxisScale::linear;

    friend constexpr bool operator==(const Scales&, const Scales&) = default;
};

/// Where data coordinates fall in the frame. The limits differ, suit their scales, and give finite
/// transforms; either may run backwards.
struct Viewport {
    Rect area;
    Limits limits;
    Scales scales{};

    [[nodiscard]] AxisTransform x() const { return {limits.x, scales.x, area.width}; }
    [[nodiscard]] AxisTransform y() const { return {limits.y, scales.y, area.height}; }

    // From the frame's top left corner.
    [[nodiscard]] double pixel_x(double value) const { return area.x + x()(value); }
    [[nodiscard]] double pixel_y(double value) const { return area.bottom() - y()(value); }
    [[nodiscard]] Point data_at(Point pixel) const {
        return {x().value_at(pixel.x - area.x), y().value_at(area.bottom() - pixel.y)};
    }

    /// The limits that would show what now lies between two corners, which may be outside the area.
    [[nodiscard]] Limits limits_between(Point top_left, Point bottom_right) const {
        const Point first = data_at(top_left);
        const Point second = data_at(bottom_right);
        return {{first.x, second.x}, {second.y, first.y}};
    }

    /// The limits that take what is at one pixel to another.
    [[nodiscard]] Limits panned(Point from, Point to) const {
        const Point shift{from.x - to.x, from.y - to.y};
        return limits_between({area.x + shift.x, area.y + shift.y},
                              {area.right() + shift.x, area.bottom() + shift.y});
    }

    /// The limits that enlarge the picture about a pixel.
    [[nodiscard]] Limits zoomed(Point centre, double factor) const {
        const auto towards_centre = [&](double x, double y) {
            return Point{centre.x + (x - centre.x) / factor, centre.y + (y - centre.y) / factor};
        };
        return limits_between(towards_centre(area.x, area.y),
                              towards_centre(area.right(), area.bottom()));
    }

    friend constexpr bool operator==(const Viewport&, const Viewport&) = default;
};

}  // namespace lightwell::plot
