#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "plot/xy/layer2d.hpp"

namespace lightwell::plot {

/// Whether an axis can have these limits: they differ, suit the scale, and are not too far apart or
/// too close for arithmetic in doubles.
[[nodiscard]] bool is_usable(Interval limits, AxisScale scale);

/// Whether they are usable, and far enough apart that neighbouring pixels are different doubles.
[[nodiscard]] bool can_tell_apart(Interval limits, AxisScale scale);

/// Whether the limits fitted to `old` show all of `now`, with little more room than it needs.
[[nodiscard]] bool still_fits(const Extremes<double>& old, const Extremes<double>& now,
                              AxisScale scale, bool margins);

enum class Dimension : std::uint8_t { x, y };
inline constexpr std::array dimensions{Dimension::x, Dimension::y};

/// Limits that fit the layers, given the extremes that they found on the device, but for the ends
/// that are `fixed`. With `margins`, points and lines get some room around them.
[[nodiscard]] Interval fit_limits(std::span<Layer2d* const> layers, Dimension dimension,
                                  const Extremes<double>& found, AxisScale scale, const Ends& fixed,
                                  bool margins);

}  // namespace lightwell::plot
