#pragma once

#include <filesystem>
#include <span>
#include <string>

#include <lightwell/core/array_view.hpp>

namespace lightwell {

struct KeyedArray {
    std::string key;  ///< UTF-8.
    ArrayView array;
};

/// Writes one or more host arrays, with any strides, as `numpy.savez` would. The same arrays always
/// give the same bytes. The file appears whole or not at all, as for `write_png`.
/// Throws `invalid_argument`, `too_large` or `io`.
void write_npz(const std::filesystem::path& path, std::span<const KeyedArray> arrays);

}  // namespace lightwell
