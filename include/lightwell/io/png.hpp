#pragma once

#include <filesystem>

#include <lightwell/core/array_view.hpp>

namespace lightwell {

/// Writes a host `uint8` array of shape (height, width, 4), with any strides and row 0 at the top.
///
/// A file appears whole or not at all. An existing one keeps its permissions, a read-only one is
/// refused, and a symbolic link is followed. A pipe or a device is written in place.
/// It compresses on all the CPU threads, and waits until the file is on the disk.
/// Throws `invalid_argument`, `too_large`, `out_of_memory` or `io`.
void write_png(const std::filesystem::path& path, const ArrayView& rgba);

}  // namespace lightwell
