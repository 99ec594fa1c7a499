#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <lightwell/core/array_view.hpp>
#include <lightwell/plot/color.hpp>
#include <lightwell/plot/colormap.hpp>
#include <lightwell/plot/norm.hpp>

namespace lightwell {

/// The arrays of a scatter plot, on one device, each of any element type and strides.
struct Points {
    /// Of shape (N,); or (N, 2), x and y side by side, where `y` is left out.
    ArrayView x{};
    std::optional<ArrayView> y{};
    /// (N,) diameters, in place of `ScatterOptions::size`. One that is not positive hides its
    /// point.
    std::optional<ArrayView> sizes{};
    /// (N,) values to colour through the colormap. A NaN hides its point, unless the colormap
    /// has a `bad` colour.
    std::optional<ArrayView> values{};
    /// Instead of values, (N, 3) RGB or (N, 4) RGBA, scaled as in a colour image.
    std::optional<ArrayView> colors{};
};

enum class ScatterMode : std::uint8_t {
    markers,  ///< A disc for each point.
    density,  ///< The number of points in each pixel, through the colormap.
};

struct ScatterOptions {
    ScatterMode mode = ScatterMode::markers;
    /// A marker's diameter, up to 1000: pixels times the figure's scale. 0 colours just the pixel
    /// that holds the point, which is the fastest.
    double size = 6;
    /// Defaults to the panel's next colour.
    std::optional<Color> color{};
    /// From 0 to 1. It multiplies the alpha of every colour.
    double opacity = 1;
    /// These five colour `Points::values`, or a density's counts.
    Colormap colormap{};
    std::optional<double> vmin{};
    std::optional<double> vmax{};
    Norm norm = Norm::linear;
    double linear_width = 1;  ///< How far from zero `Norm::symlog` is linear.
    /// Its entry in the legend, unless empty.
    std::string label{};
    /// True takes a snapshot, so that the arrays may change or go at once. False borrows them and
    /// reads them afresh for each frame: they and their streams must live while frames are drawn.
    bool copy = true;
    bool picture_only = false;  ///< As `ImageOptions::picture_only`.
    /// Up to 65,536 names. `Points::values` are then indices into them, and a legend takes the
    /// place of the colour bar. The default colormap stands for a palette of distinct colours. Any
    /// other number is in no class: `color`, which defaults to black or white, and `label` are for
    /// those.
    std::vector<std::string> classes{};
};

}  // namespace lightwell
