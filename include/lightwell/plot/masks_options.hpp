#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <lightwell/plot/colormap.hpp>

namespace lightwell {

struct MasksOptions {
    /// The name of each class, for the cursor and the legend; at most 65,536.
    std::vector<std::string> names{};
    double opacity = 0.5;  ///< Of the fill.
    /// The label that a label map leaves clear, as it does all negative ones. A stack has none.
    std::int64_t background = 0;
    bool outline = false;  ///< An opaque line just inside each mask's edge.
    /// A mask of scores lies where they are above this, by default 0.5. If it is given, an array of
    /// shape (H, W) is one such mask, and no label map.
    std::optional<double> threshold{};
    Colormap colormap{};        ///< The colours of classes, as for `ScatterOptions::classes`.
    bool legend = false;        ///< Lists the names in the legend.
    bool copy = true;           ///< As `ImageOptions::copy`.
    bool picture_only = false;  ///< As `ImageOptions::picture_only`.
};

}  // namespace lightwell
