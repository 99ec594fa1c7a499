#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <lightwell/plot/axes_options.hpp>
#include <lightwell/plot/color.hpp>

namespace lightwell {

struct HistogramOptions {
    /// How many bins of equal width, up to 2^20. Defaults to twice the cube root of the number of
    /// elements, and at most 256; for integers, to bins with equally many levels each.
    std::optional<std::int64_t> bins{};
    /// The first and the last edge. Defaults to the array's finite extremes.
    std::optional<Interval> range{};
    /// Divides each bar by its width and by the total count, so that their area is 1.
    bool density = false;
    std::optional<Color> color{};  ///< Defaults to the panel's next colour.
    double opacity = 1;
    std::string label{};        ///< For the legend.
    bool copy = true;           ///< As `ImageOptions::copy`.
    bool picture_only = false;  ///< As `ImageOptions::picture_only`.
    /// In place of `bins` and `range`: at least two edges, finite and in order, with any gaps.
    std::vector<double> edges{};
    /// In place of `range`: two percentiles of the finite elements, from 0 to 100.
    std::optional<Interval> percentiles{};
};

}  // namespace lightwell
