#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include <lightwell/core/device.hpp>
#include <lightwell/plot/figure_options.hpp>
#include <lightwell/plot/image_options.hpp>
#include <lightwell/plot/size.hpp>

#include "plots.hpp"

namespace lightwell::command {

// Each throws, for a value that it refuses, an exception whose text says what was expected.

/// A finite number, rounded as Python would round it.
[[nodiscard]] double parse_number(std::string_view text);

[[nodiscard]] std::int64_t parse_count(std::string_view text);
[[nodiscard]] int parse_port(std::string_view text);

// Numbers with commas between them.
[[nodiscard]] Interval parse_interval(std::string_view text);
[[nodiscard]] ImageExtent parse_extent(std::string_view text);
/// One number stands for itself and for its distance from 100.
[[nodiscard]] Interval parse_percentiles(std::string_view text);

/// WIDTHxHEIGHT, within the limits on a picture.
[[nodiscard]] Size parse_size(std::string_view text);

/// Empty for "auto".
[[nodiscard]] std::optional<Device> parse_device(std::string_view text);

[[nodiscard]] Kind parse_kind(std::string_view text);
[[nodiscard]] Theme parse_theme(std::string_view text);
[[nodiscard]] Norm parse_norm(std::string_view text);
[[nodiscard]] Reduction parse_reduction(std::string_view text);
[[nodiscard]] Interpolation parse_interpolation(std::string_view text);
[[nodiscard]] Origin parse_origin(std::string_view text);
[[nodiscard]] std::pair<AxisScale, AxisScale> parse_log_axes(std::string_view text);

/// An order, an axis, or both with a comma between them.
void parse_channels(std::string_view text, ImageOptions& options);

}  // namespace lightwell::command
