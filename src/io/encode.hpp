#pragma once

#include <string>

#include <lightwell/core/array_view.hpp>

/// Pictures as bytes in memory.
namespace lightwell::io {

/// As `write_png`.
[[nodiscard]] std::string encode_png(const ArrayView& rgba);

/// `rgba` is contiguous on the host, and its alpha is ignored. Colour keeps its full resolution.
[[nodiscard]] std::string encode_jpeg(const void* rgba, int width, int height, int quality);

}  // namespace lightwell::io
