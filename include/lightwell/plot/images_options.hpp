#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <lightwell/core/array_view.hpp>
#include <lightwell/core/channels.hpp>
#include <lightwell/plot/color.hpp>
#include <lightwell/plot/colormap.hpp>

namespace lightwell {

/// What is written on a batch's images: nothing, a text for each, or a class number for each in an
/// array of integers of shape (N,). The array is kept as the batch is, and is read on its device.
using ImageLabels = std::variant<std::monostate, std::vector<std::string>, ArrayView>;

struct ImagesOptions {
    int columns = 8;  ///< The most images in a row.
    /// Whether `vmin` and `vmax` default to the finite extremes of each batch, and not to 0 and the
    /// element type's full brightness.
    bool normalize = false;
    /// The names of class numbers, up to 65,536. A number that has none is written as it is.
    std::vector<std::string> classes{};
    /// For images of one channel, which then get a colour bar. Without it they are grey.
    std::optional<Colormap> colormap{};
    /// The values of black and white, or at the colormap's ends.
    std::optional<double> vmin{};
    std::optional<double> vmax{};
    int padding = 2;  ///< Elements between and around the images, up to 1,024. A lone one has none.
    /// Defaults to black, or for images with alpha to transparent.
    std::optional<Color> pad_color{};
    ChannelOrder channel_order = ChannelOrder::rgb;
    /// Of a batch with 4 axes. `first` is (N, C, H, W), `last` is (N, H, W, C), and `none` is
    /// (A, B, H, W), for A times B images of one channel. `automatic` is `first` if that gives 1, 3
    /// or 4 channels, and else `last`; but it refuses a shape that ends as small kernels do, in two
    /// equal axes.
    ChannelAxis channel_axis = ChannelAxis::automatic;
    bool copy = true;           ///< As `ImageOptions::copy`.
    bool picture_only = false;  ///< As `ImageOptions::picture_only`.
};

}  // namespace lightwell
