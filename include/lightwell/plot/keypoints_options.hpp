#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <lightwell/plot/color.hpp>

namespace lightwell {

struct KeypointsOptions {
    /// The pairs of keypoints that a line joins, counted from 0.
    std::vector<std::pair<int, int>> edges{};
    std::vector<std::string> names{};  ///< Of each keypoint, for the cursor.
    /// A keypoint whose score is below this is left out, and so are its edges.
    double threshold = 0.5;
    bool normalized = false;  ///< Coordinates run from 0 to 1 across the image.
    /// Of the dots and of the edges, in pixels at normal density, up to 100. With 0 there are none.
    double radius = 3;
    double width = 2;
    std::optional<Color> color{};  ///< By default the nth instance has the colour of class n.
    double opacity = 1;
    std::string label{};  ///< For the legend.
    bool copy = true;     ///< As `ImageOptions::copy`.
    /// It keeps a snapshot even so, as that takes less memory than drawing a picture would.
    bool picture_only = false;
};

struct SegmentsOptions {
    double width = 1.5;            ///< In pixels at normal density, up to 100.
    std::optional<Color> color{};  ///< Defaults to the panel's next colour for a series.
    double opacity = 1;
    std::string label{};        ///< For the legend.
    bool copy = true;           ///< As `ImageOptions::copy`.
    bool picture_only = false;  ///< As `KeypointsOptions::picture_only`.
};

}  // namespace lightwell
