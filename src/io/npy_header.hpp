#pragma once

#include <memory>
#include <string_view>

#include "io/input_stream.hpp"
#include "io/stored_array.hpp"

namespace lightwell::io {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Reads up to the first element. On success, the source's size has room for `data_bytes` more.
/// Throws `bad_file`, `too_large` or `io`.
[[nodiscard]] StoredArray read_npy_header(InputStream& source);

/// The same, with the source kept for the elements.
[[nodiscard]] OpenArray open_npy(std::unique_ptr<InputStream> source);

}  // namespace lightwell::io
