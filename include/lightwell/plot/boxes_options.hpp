#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <lightwell/core/array_view.hpp>
#include <lightwell/plot/color.hpp>
#include <lightwell/plot/colormap.hpp>

namespace lightwell {

/// The numbers of a box, as in torchvision's `box_convert`. They count in pixels of the panel's
/// first image, from the outer edge of its pixel (0, 0). An angle r is in degrees, and turns the
/// box anticlockwise where row 0 is at the top.
enum class BoxFormat : std::uint8_t {
    xyxy,      ///< Two opposite corners.
    xywh,      ///< The first corner, the width and the height.
    cxcywh,    ///< The centre, the width and the height.
    xywhr,     ///< As `xywh`, turned about that corner.
    cxcywhr,   ///< As `cxcywh`, turned about the centre.
    xyxyxyxy,  ///< Four corners, in any order. Their convex hull is drawn.
};

/// A detector's output for one frame. The arrays may have any element type and strides.
struct Detections {
    /// Of shape (N, 4), (N, 5) or (N, 8), as the format needs, with N from 0 to 262,144. A box
    /// with a NaN or an infinity is left out, and so is one that is only a point.
    ArrayView boxes;
    /// Of shape (N,). A fraction is rounded down, and a negative class or a NaN hides its box.
    std::optional<ArrayView> classes{};
    std::optional<ArrayView> scores{};  ///< Of shape (N,).
    /// One integer, which is read on its device. Only so many of the boxes are drawn.
    std::optional<ArrayView> count{};
};

struct BoxesOptions {
    /// The names of the classes, up to 65,536. A class that has none is written as its number.
    std::vector<std::string> names{};
    BoxFormat format = BoxFormat::xyxy;
    std::optional<double> threshold{};  ///< The least score of a box that is drawn.
    bool normalized = false;            ///< Whether the image's width and height each count as 1.
    double width = 2;       ///< Of the outline, which lies inside the box. From 0 to 100.
    double text_size = 12;  ///< Of the labels, up to 100. With 0 there are none.
    /// For all boxes. Without it each class has its own, from `colormap`.
    std::optional<Color> color{};
    Colormap colormap{};  ///< As for the classes of points, which get the same colours.
    std::string label{};  ///< Its entry in the legend, unless empty.
    bool copy = true;     ///< As `ImageOptions::copy`.
    /// Boxes are smaller than their picture, so this keeps an exact snapshot too.
    bool picture_only = false;
};

}  // namespace lightwell
