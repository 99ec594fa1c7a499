#pragma once

#include <filesystem>

namespace lightwell {

/// Throws `io` if Lightwell could not write to `path` now, so that a program can find out before
/// it does long work. It leaves no file behind, and does not open a pipe or a device.
void check_writable(const std::filesystem::path& path);

}  // namespace lightwell
