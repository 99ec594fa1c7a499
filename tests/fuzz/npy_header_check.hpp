#pragma once

#include "fuzz/header_check.hpp"
#include "io/npy_header.hpp"

namespace lightwell::test {

/// Whether the parser accepts `bytes` at the start of a file of `size` bytes. Throws
/// `std::logic_error` if it breaks a promise that holds for every input.
inline bool check_npy_header(std::string_view bytes, std::int64_t size) {
    FileStart source(bytes, size);
    try {
        const io::StoredArray array = io::read_npy_header(source);
        check_fits(array, size - source.position());
        return true;
    } catch (const Error& error) {
        check_refusal(error, false);
        return false;
    }
}

}  // namespace lightwell::test
