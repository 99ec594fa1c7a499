#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace lightwell::io {

/// The bytes of a file or of a member, in order. Its errors give the cause, and the caller adds the
/// name.
class InputStream {
public:
    InputStream() = default;
    virtual ~InputStream() = default;
    InputStream(const InputStream&) = delete;
    InputStream& operator=(const InputStream&) = delete;

    /// How many bytes it claims to have in all.
    [[nodiscard]] virtual std::int64_t size() const = 0;

    /// Fills `bytes`, or throws `bad_file` or `io`.
    virtual void read(std::span<std::byte> bytes) = 0;

    /// Passes over bytes without reading them, if it can. Returns whether it has.
    virtual bool seek_past(std::int64_t /*bytes*/) { return false; }

    /// The next `count` bytes. Throws what `read` does.
    [[nodiscard]] std::string take(std::size_t count) {
        std::string bytes(count, '\0');
        read(std::as_writable_bytes(std::span(bytes)));
        return bytes;
    }

    /// Called before memory is set aside for the next `bytes` bytes, which are within `size`.
    /// Throws if there is reason to think that they will not come.
    virtual void vouch_for(std::int64_t /*bytes*/) {}
};

/// The number in up to 8 bytes, of which the first counts least.
[[nodiscard]] inline std::uint64_t little_endian(std::string_view bytes) {
    std::uint64_t value = 0;
    for (std::size_t place = 0; place < bytes.size(); ++place) {
        value |= std::uint64_t{static_cast<unsigned char>(bytes[place])} << (8 * place);
    }
    return value;
}

}  // namespace lightwell::io
