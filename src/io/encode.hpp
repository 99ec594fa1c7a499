#pragma once

#include <string>

#include <lightwell/core/array_view.hpp>

/// Pictures as bytes in memory.
namespace lightwell::io {

/// As `write_png`, but on the calling thread alone: a page's frames must leave the cores to the
/// job.
[[nodiscard]] std::string encode_png(const ArrayView& rgba);

/// Whether a JPEG has colour at half the resolution of brightness. That saves about a third of its
/// bytes, and of the time to decode it.
[[nodiscard]] constexpr bool halves_color(int quality) {
    return quality < 90;
}

/// `rgba` is contiguous on the host, and its alpha is ignored.
[[nodiscard]] std::string encode_jpeg(const void* rgba, int width, int height, int quality);

}  // namespace lightwell::io
