#pragma once

#include <optional>
#include <string>

#include <lightwell/plot/color.hpp>

namespace lightwell {

struct BandOptions {
    /// Bands take the panel's colours in a turn of their own, so by default the first band matches
    /// the first line.
    std::optional<Color> color{};
    /// From 0 to 1. It multiplies the colour's alpha.
    double opacity = 0.25;
    /// Its entry in the legend, unless empty.
    std::string label{};
    /// True takes a snapshot, so that the arrays may change or go at once. False borrows them and
    /// reads them afresh for each frame: they and their streams must live while frames are drawn.
    bool copy = true;
    bool picture_only = false;  ///< As `ImageOptions::picture_only`.
};

}  // namespace lightwell
