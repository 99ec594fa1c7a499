#pragma once

#include <optional>
#include <string>

#include <lightwell/plot/color.hpp>
#include <lightwell/plot/line_options.hpp>

namespace lightwell {

struct ReferenceLineOptions {
    /// Up to 100: pixels times the figure's scale, rounded to whole pixels and at least one.
    double width = 1;
    /// Defaults to that of the axes.
    std::optional<Color> color{};
    /// From 0 to 1. It multiplies the colour's alpha.
    double opacity = 1;
    Dashes dashes = Dashes::solid;
    /// Its entry in the legend, unless empty.
    std::string label{};
};

/// As `ReferenceLineOptions`.
struct ReferenceSpanOptions {
    std::optional<Color> color{};
    double opacity = 0.15;
    std::string label{};
};

}  // namespace lightwell
