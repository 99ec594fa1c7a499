#pragma once

#include <optional>
#include <string>

#include <lightwell/plot/image_options.hpp>

namespace lightwell {

struct StreamlinesOptions {
    /// As for an image, with which the lines then line up.
    std::optional<ImageExtent> extent{};
    Origin origin = Origin::upper;
    /// The usual distance between lines, in pixels at normal density, from 4 to 1000.
    double spacing = 24;
    double width = 1.5;  ///< In pixels at normal density, up to 100.
    /// A factor on the size of the arrowheads, which suits the width. From 0, for none, to 10.
    double head_size = 1;
    std::optional<Color> color{};  ///< Defaults to the colour of text.
    /// Colours the lines by the speed at each point, in place of `color`.
    std::optional<Colormap> colormap{};
    /// The speeds at the colormap's ends. Each defaults to the extreme of the field in view.
    std::optional<double> vmin{};
    std::optional<double> vmax{};
    double opacity = 1;
    std::string label{};        ///< For the legend.
    bool copy = true;           ///< As `ImageOptions::copy`.
    bool picture_only = false;  ///< As `ImageOptions::picture_only`.
};

}  // namespace lightwell
