#pragma once

#include <optional>
#include <string_view>

#include <lightwell/core/device.hpp>
#include <lightwell/plot/image_options.hpp>
#include <lightwell/plot/size.hpp>

namespace lightwell::command {

// Each throws, for a value that it refuses, an exception whose text says what was expected.

/// A finite number, rounded as Python would round it.
[[nodiscard]] double parse_number(std::string_view text);

/// WIDTHxHEIGHT, within the limits on a picture.
[[nodiscard]] Size parse_size(std::string_view text);

/// Empty for "auto".
[[nodiscard]] std::optional<Device> parse_device(std::string_view text);

[[nodiscard]] Reduction parse_reduction(std::string_view text);

/// An order, an axis, or both with a comma between them.
void parse_channels(std::string_view text, ImageOptions& options);

}  // namespace lightwell::command
