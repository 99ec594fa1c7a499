#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace lightwell::io {

/// What the codes of `deflate_pixels` take, at the start of its result.
inline constexpr std::size_t pixel_deflate_header = 168;

/// Deflates a PNG's rows, each a filter's number and then `width` pixels of four bytes. The result
/// ends at a byte's edge, and none of its blocks is marked as the last.
///
/// With `finds_repeats` it looks for the last pixel of the same colour. In noise there is nothing
/// more to find, and zlib's search at every byte takes many times as long.
[[nodiscard]] std::string deflate_pixels(std::span<const std::uint8_t> rows, std::int64_t width,
                                         bool finds_repeats);

}  // namespace lightwell::io
