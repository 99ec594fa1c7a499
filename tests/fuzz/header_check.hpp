#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

#include <lightwell/core/error.hpp>

#include "io/stored_array.hpp"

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

/// Throws `std::logic_error` unless the shape and the type need just the array's bytes, and those
/// are at most `room`.
inline void check_fits(const io::StoredArray& array, std::int64_t room) {
    std::int64_t needed = array.float8 ? 1 : size_of(array.info.dtype);
    for (const std::int64_t extent : array.info.shape) {
        if (extent < 0 || __builtin_mul_overflow(needed, extent, &needed)) {
            throw std::logic_error("the parser accepted an impossible shape");
        }
    }
    if (needed != array.data_bytes || needed > room) {
        throw std::logic_error("the parser accepted an array that the file cannot hold");
    }
}

/// Throws `std::logic_error` unless the error blames the file, in one short line. That is ASCII,
/// unless it `may_quote_keys`.
inline void check_refusal(const Error& error, bool may_quote_keys) {
    const std::string_view message = error.what();
    const bool blames_file =
        error.kind() == ErrorKind::bad_file || error.kind() == ErrorKind::too_large;
    const bool printable = std::ranges::all_of(message, [&](unsigned char each) {
        return (each >= ' ' && each <= '~') || (may_quote_keys && each >= 0x80);
    });
    if (!blames_file || !printable || message.size() > 600) {
        throw std::logic_error("the parser gave a poor error: " + std::string(message));
    }
}

}  // namespace lightwell::test
