#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <lightwell/plot/image_options.hpp>

namespace lightwell {

/// At most so many round values, evenly spaced between `vmin` and `vmax`; or the values themselves,
/// finite and in any order. Either way there are from 1 to 256.
using ContourLevels = std::variant<int, std::vector<double>>;

struct ContourOptions {
    ContourLevels levels = 10;
    /// In place of lines, it fills the bands between the levels, and the two beyond them.
    bool filled = false;
    /// As for an image, with which the contours then line up.
    std::optional<ImageExtent> extent{};
    Origin origin = Origin::upper;
    double width = 1;  ///< Of the lines, in pixels at normal density, up to 100.
    /// That of all lines. Bands go from clear, below the lowest level, to this above the highest.
    std::optional<Color> color{};
    /// Colours by value, in place of `color`. With neither, lines over an image or bands have the
    /// colour of text, and all else the default colormap.
    std::optional<Colormap> colormap{};
    /// The values at the colormap's ends. Each defaults to the field's finite extreme; but with
    /// neither, a list of several levels sets both.
    std::optional<double> vmin{};
    std::optional<double> vmax{};
    /// Marks the levels on the colour bar: in one colour, on that of the image or the bands
    /// underneath. Turn it off if those show another quantity.
    bool marks = true;
    double opacity = 1;
    std::string label{};        ///< For the legend.
    bool copy = true;           ///< As `ImageOptions::copy`.
    bool picture_only = false;  ///< As `ImageOptions::picture_only`.
};

}  // namespace lightwell
