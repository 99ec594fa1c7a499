#pragma once

#include <optional>
#include <string>

#include <lightwell/plot/size.hpp>

namespace lightwell {

struct FigureOptions {
    /// Defaults to 960 x 720; for a bare figure with an image, to one pixel an element.
    std::optional<Size> size{};
    /// No title, axes or colour bar: the data fills the frame.
    bool bare = false;
    /// UTF-8.
    std::string title{};
};

/// The data coordinates at the two ends of an axis: left and right, or bottom and top.
struct Interval {
    double from = 0;
    double to = 1;

    friend constexpr bool operator==(Interval, Interval) = default;
};

}  // namespace lightwell
