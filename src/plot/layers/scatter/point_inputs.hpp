#pragma once

#include <array>
#include <cstdint>

#include <lightwell/plot/scatter_options.hpp>

#include "plot/data/operand.hpp"

namespace lightwell::plot {

/// Where each of the points' arrays is among a layer's. Values and colours share the last.
enum PointSlot : std::uint8_t { x_slot, y_slot, size_slot, color_slot };

/// Each as one row. Throws `invalid_argument` unless the shapes fit together.
[[nodiscard]] std::array<Input, 4> inputs_of(const Points& points);

}  // namespace lightwell::plot
