#pragma once

#include <string_view>

#include <lightwell/share/pixel_format.hpp>

namespace lightwell {

/// The reverse of `to_string`. Throws `invalid_argument`, listing the names, for any other.
[[nodiscard]] PixelFormat pixel_format_named(std::string_view name);

/// What `Texture::read` gives for the format: its element type, and its 1 to 4 channels.
[[nodiscard]] DType element_type(PixelFormat format);
[[nodiscard]] int channel_count(PixelFormat format);

}  // namespace lightwell
