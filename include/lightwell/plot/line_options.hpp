#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <lightwell/plot/color.hpp>

namespace lightwell {

/// The breaks in a line. They are measured along it, and grow with its width.
enum class Dashes : std::uint8_t { solid, dashed, dotted, dash_dot };

struct LineOptions {
    /// Up to 100: pixels times the figure's scale. 0 is one pixel at any scale.
    double width = 1.5;
    /// Taken in turn by the series, and then again from the first. With none, each series takes the
    /// panel's next colour.
    std::vector<Color> colors{};
    /// From 0 to 1. It multiplies the alpha of every colour.
    double opacity = 1;
    /// The series' entries in the legend, in order. An empty or missing one makes no entry.
    std::vector<std::string> labels{};
    /// True takes a snapshot, so that the arrays may change or go at once. False borrows them and
    /// reads them afresh for each frame: they and their streams must live while frames are drawn.
    bool copy = true;
    bool picture_only = false;  ///< As `ImageOptions::picture_only`.
    Dashes dashes = Dashes::solid;
};

}  // namespace lightwell
