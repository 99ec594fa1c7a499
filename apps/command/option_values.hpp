#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include <lightwell/core/device.hpp>
#include <lightwell/plot/image_options.hpp>
#include <lightwell/plot/size.hpp>

namespace lightwell::command {

// The values that only the command takes. Each throws, for one that it refuses, an exception whose
// text says what was expected.

[[nodiscard]] int parse_port(std::string_view text);

/// One number stands for itself and for its distance from 100.
[[nodiscard]] Interval parse_percentiles(std::string_view text);

/// WIDTHxHEIGHT, within the limits on a picture.
[[nodiscard]] Size parse_size(std::string_view text);

/// Empty for "auto".
[[nodiscard]] std::optional<Device> parse_device(std::string_view text);

[[nodiscard]] std::pair<AxisScale, AxisScale> parse_log_axes(std::string_view text);

/// An order, an axis, or both with a comma between them.
void parse_channels(std::string_view text, ImageOptions& options);

}  // namespace lightwell::command
