#pragma once

#include <array>

#include "core/memory.hpp"
#include "plot/data/raster.hpp"

namespace lightwell::plot {

/// The arrays of one layer. Those that it does not use are empty.
using Rasters = std::array<Raster, 4>;

/// Copies the arrays into `memory`, in `queue`'s order, with aligned elements and no gaps.
/// If the allocation fails, `memory` is as it was.
[[nodiscard]] Rasters take_snapshot(const core::Queue& queue, const Rasters& arrays,
                                    core::Memory& memory);

}  // namespace lightwell::plot
