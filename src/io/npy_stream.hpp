#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace lightwell::io {

/// The bytes of one .npy file, in order. Its errors give the cause, and the caller adds the name.
class NpyStream {
public:
    NpyStream() = default;
    virtual ~NpyStream() = default;
    NpyStream(const NpyStream&) = delete;
    NpyStream& operator=(const NpyStream&) = delete;

    /// How many bytes it claims to have in all.
    [[nodiscard]] virtual std::int64_t size() const = 0;

    /// Fills `bytes`, or throws `bad_file` or `io`.
    virtual void read(std::span<std::byte> bytes) = 0;

    /// Called before memory is set aside for the next `bytes` bytes, which are within `size`.
    /// Throws if there is reason to think that they will not come.
    virtual void vouch_for(std::int64_t /*bytes*/) {}
};

}  // namespace lightwell::io
