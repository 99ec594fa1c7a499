#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <lightwell/plot/line_options.hpp>

namespace lightwell {

struct CurveOptions {
    /// How many of the latest points it shows. That times the series is at most 2^25, which is also
    /// what a curve with no window keeps: past it, that warns once and rolls on.
    std::optional<std::int64_t> window{};
    /// From 0 to below 1: the weight of the past in a debiased exponential average, as in
    /// TensorBoard. Above 0, that is the line, and the points themselves are faint under it.
    double smooth = 0;

    // As in `LineOptions`. Two or more labels give the number of series.
    double width = 1.5;
    std::vector<Color> colors{};
    double opacity = 1;
    std::vector<std::string> labels{};
    Dashes dashes = Dashes::solid;
};

}  // namespace lightwell
