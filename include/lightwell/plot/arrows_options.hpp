#pragma once

#include <optional>
#include <string>

#include <lightwell/plot/image_options.hpp>

namespace lightwell {

struct ArrowsOptions {
    /// As for an image, with which the arrows then line up.
    std::optional<ImageExtent> extent{};
    Origin origin = Origin::upper;
    /// The least distance between arrows, in pixels at normal density, from 4 to 1000.
    double spacing = 24;
    /// The magnitude of an arrow as long as the distance between arrows. None is drawn more than
    /// twice that long. By default the longest arrow in view just fits.
    std::optional<double> scale{};
    double width = 1.5;            ///< Of the shaft, in pixels at normal density, up to 100.
    std::optional<Color> color{};  ///< Defaults to the colour of text.
    /// Colours each arrow by its magnitude, in place of `color`.
    std::optional<Colormap> colormap{};
    /// The magnitudes at the colormap's ends. Each defaults to the extreme of the arrows in view.
    std::optional<double> vmin{};
    std::optional<double> vmax{};
    double opacity = 1;
    std::string label{};        ///< For the legend.
    bool copy = true;           ///< As `ImageOptions::copy`.
    bool picture_only = false;  ///< As `ImageOptions::picture_only`.
};

}  // namespace lightwell
