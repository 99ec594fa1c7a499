#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

#include <lightwell/core/error.hpp>

#include "io/npy_header.hpp"

namespace lightwell::test {

/// The start of a file of `size` bytes, which lets a short input reach the checks on large arrays.
class FileStart final : public io::InputStream {
public:
    FileStart(std::string_view bytes, std::int64_t size) : rest_(bytes), size_(size) {}

    [[nodiscard]] std::int64_t size() const override { return size_; }
    [[nodiscard]] std::int64_t position() const { return position_; }

    void read(std::span<std::byte> bytes) override {
        position_ += std::ssize(bytes);
        if (position_ > size_) {
            throw std::logic_error("the parser read past the size of the file");
        }
        if (bytes.size() > rest_.size()) {
            throw Error(ErrorKind::bad_file, "the input ends");
        }
        rest_.remove_prefix(rest_.copy(reinterpret_cast<char*>(bytes.data()), bytes.size()));
    }

private:
    std::string_view rest_;
    std::int64_t size_;
    std::int64_t position_ = 0;
};

/// Whether the parser accepts `bytes` at the start of a file of `size` bytes. Throws
/// `std::logic_error` if it breaks a promise that holds for every input.
inline bool check_npy_header(std::string_view bytes, std::int64_t size) {
    FileStart source(bytes, size);
    try {
        const io::StoredArray header = io::read_npy_header(source);
        std::int64_t needed = size_of(header.info.dtype);
        for (const std::int64_t extent : header.info.shape) {
            if (extent < 0 || __builtin_mul_overflow(needed, extent, &needed)) {
                throw std::logic_error("the parser accepted an impossible shape");
            }
        }
        if (needed != header.data_bytes || needed > size - source.position()) {
            throw std::logic_error("the parser accepted an array that the file cannot hold");
        }
        return true;
    } catch (const Error& error) {
        const std::string_view message = error.what();
        const bool blames_file =
            error.kind() == ErrorKind::bad_file || error.kind() == ErrorKind::too_large;
        const bool printable = std::all_of(message.begin(), message.end(),
                                           [](char each) { return each >= ' ' && each <= '~'; });
        if (!blames_file || !printable || message.size() > 600) {
            throw std::logic_error("the parser gave a poor error: " + std::string(message));
        }
        return false;
    }
}

}  // namespace lightwell::test
