#pragma once

#include <cstdint>
#include <string_view>

#include <lightwell/io/array_file.hpp>

#include "io/npy_stream.hpp"

namespace lightwell::io {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
    ArrayInfo info;
    bool swapped = false;  ///< The elements' byte order is not the machine's.
    std::int64_t data_bytes = 0;
};

/// Reads up to the first element. On success, the source's size has room for `data_bytes` more.
/// Throws `bad_file`, `too_large` or `io`.
[[nodiscard]] NpyHeader read_npy_header(NpyStream& source);

}  // namespace lightwell::io
