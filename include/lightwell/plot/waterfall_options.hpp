#pragma once

#include <cstdint>
#include <optional>

#include <lightwell/plot/image_options.hpp>

namespace lightwell {

struct WaterfallOptions {
    /// How many of the latest rows it shows. They may hold 2^28 values in all.
    std::int64_t window = 256;

    // As in `ImageOptions`. A range that follows the data is that of the rows in the window.
    Colormap colormap{};
    std::optional<double> vmin{};
    std::optional<double> vmax{};
    std::optional<Interval> percentiles{};
    Norm norm = Norm::linear;
    double linear_width = 1;
    std::optional<Color> nan_color{};
    Reduction reduction = Reduction::automatic;

    /// The x of the left and the right edge. By default, each column is centred on its number.
    std::optional<Interval> extent{};
    /// Row n, counted from the first ever, is centred on y = n times this, which is positive.
    double step = 1;
    /// The side of the oldest row.
    Origin origin = Origin::lower;
};

}  // namespace lightwell
