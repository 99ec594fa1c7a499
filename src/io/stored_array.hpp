#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <lightwell/io/array_file.hpp>

#include "io/float8.hpp"
#include "io/input_stream.hpp"

namespace lightwell::io {

/// How an array's elements lie in a file.
struct StoredArray {
    ArrayInfo info;
    bool swapped = false;  ///< The elements' byte order is not the machine's.
    std::int64_t data_bytes = 0;
    std::optional<Float8> float8{};  ///< The file's type, where `info` says float32 in its place.
};

struct OpenArray {
    StoredArray stored;
    std::unique_ptr<InputStream> data;  ///< At the first element, with room for them all.
};

/// Throws `bad_file`, `io` or `out_of_memory`.
[[nodiscard]] Array read_elements(const OpenArray& source);

}  // namespace lightwell::io
