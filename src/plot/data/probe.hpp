#pragma once

#include <string>

#include "core/queue.hpp"
#include "plot/data/raster.hpp"

namespace lightwell::plot {

/// Fetches one element, counted, and writes it with the fewest digits that give it back exactly.
/// Channels are in parentheses.
[[nodiscard]] std::string element_text(const core::Queue& queue, const Raster& raster,
                                       std::int64_t row, std::int64_t column);

/// "[row, column] = " and its `element_text`.
[[nodiscard]] std::string describe_element(const core::Queue& queue, const Raster& raster,
                                           std::int64_t row, std::int64_t column);

}  // namespace lightwell::plot
