#pragma once

#include "fuzz/header_check.hpp"
#include "io/safetensors_header.hpp"
#include "io/safetensors_json.hpp"

namespace lightwell::test {

/// Whether the parser accepts `bytes`, and each tensor, at the start of a file of `size` bytes.
/// Throws `std::logic_error` if it breaks a promise that holds for every input.
inline bool check_safetensors_header(std::string_view bytes, std::int64_t size) {
    (void)io::starts_like_safetensors(bytes);
    FileStart source(bytes, size);
    try {
        const io::SafetensorsHeader header = io::read_safetensors_header(source);
        if (header.data_start != source.position() || header.keys.size() != header.entries.size()) {
            throw std::logic_error("the parser lost its place, or a key");
        }
        for (const std::string& key : header.keys) {
            const io::TensorEntry& entry = header.entries.at(key);
            if (entry.begin < 0) {
                throw std::logic_error("the parser accepted a tensor within the header");
            }
            check_fits(io::describe(entry), size - header.data_start - entry.begin);
        }
        return true;
    } catch (const Error& error) {
        check_refusal(error, true);
        return false;
    }
}

/// The same for a header's JSON, given the length before it and the data after it that it asks for.
/// Few changes to a whole file would get past the checks on those.
inline bool check_safetensors_json(std::string_view json) {
    std::string bytes;
    for (int place = 0; place < 8; ++place) {
        bytes += static_cast<char>(json.size() >> (8 * place));
    }
    bytes += json;
    std::int64_t data_size = 0;
    try {
        for (const auto& [key, entry] : io::parse_safetensors_json(json).entries) {
            data_size = std::max(data_size, std::min(entry.end, std::int64_t{1} << 62));
        }
    } catch (const Error& error) {
        check_refusal(error, true);
        return false;
    }
    return check_safetensors_header(bytes, std::ssize(bytes) + data_size);
}

}  // namespace lightwell::test
