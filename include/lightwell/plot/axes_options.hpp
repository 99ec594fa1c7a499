#pragma once

#include <cstdint>
#include <optional>

#include <lightwell/plot/color.hpp>

namespace lightwell {

/// The data coordinates at the two ends of an axis: left and right, or bottom and top.
struct Interval {
    double from = 0;
    double to = 1;

    friend constexpr bool operator==(Interval, Interval) = default;
};

/// As `Interval`, but an end that is empty follows the data.
struct Ends {
    std::optional<double> from{};
    std::optional<double> to{};

    friend constexpr bool operator==(const Ends&, const Ends&) = default;
};

enum class WhichAxes : std::uint8_t { none, x, y, both };

enum class ColorBarMode : std::uint8_t {
    own,
    /// One bar at the figure's right stands for all such panels, which are given one range: that of
    /// the first with a `vmin` or a `vmax`, else that of all their data. A panel keeps its own bar
    /// if its colormap or norm is not the first one's.
    shared,
    none,
};

enum class AxisScale : std::uint8_t {
    linear,
    log,   ///< Values that are not positive are left out.
    date,  ///< Linear, in days since 1970-01-01 00:00, with ticks on the calendar.
};

enum class Aspect : std::uint8_t {
    automatic,  ///< `equal` with an image, unless just one axis has dates; else `free`.
    equal,      ///< A unit is as long in x as in y. The axes shrink to allow it.
    free,
};

/// Where the legend goes. It lists the layers that have a label.
enum class Corner : std::uint8_t { top_right, top_left, bottom_left, bottom_right, none };

enum class Align : std::uint8_t { left, center, right };

struct TextOptions {
    /// The top of the first line, as fractions of the axes from their bottom left corner.
    double x = 0.02;
    double y = 0.98;
    bool in_data_coordinates = false;
    Align align = Align::left;
    double size = 13;  ///< In pixels at normal density, from 4 to 400.
    std::optional<Color> color{};
    bool has_backing = true;  ///< A box behind the text, to keep it legible over data.
};

}  // namespace lightwell
