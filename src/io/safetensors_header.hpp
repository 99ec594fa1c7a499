#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_stream.hpp"
#include "io/stored_array.hpp"

namespace lightwell::io {

struct TensorEntry {
    std::string dtype;
    std::vector<std::int64_t> shape;
    std::int64_t begin = 0;  ///< Of its bytes, counted from the end of the header.
    std::int64_t end = 0;
};

struct SafetensorsHeader {
    std::vector<std::string> keys;  ///< In the file's order.
    std::map<std::string, TensorEntry, std::less<>> entries;
    std::int64_t data_start = 0;
};

/// Whether a file begins with a length and then a JSON object, as no other format does.
[[nodiscard]] bool starts_like_safetensors(std::string_view start);

/// Reads up to the data. On success, the entries' bytes fill the rest of the source exactly.
/// Throws `bad_file`, `too_large` or `io`.
[[nodiscard]] SafetensorsHeader read_safetensors_header(InputStream& source);

/// Checks one entry's type and shape, so that an odd tensor is not in the way of the others.
/// Throws `bad_file` or `too_large`.
[[nodiscard]] StoredArray describe(const TensorEntry& entry);

}  // namespace lightwell::io
