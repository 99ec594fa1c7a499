#pragma once

#include <cstdint>

/// What passes over an entry's socket. A caller that wants a picture sends one byte. It gets an
/// `AnswerHeader`, then the reason if there is no picture, and else its rows of RGBA.
namespace lightwell::view {

inline constexpr char picture_request = 'p';
inline constexpr std::int64_t most_answered_pixels = std::int64_t{1} << 24;
inline constexpr std::uint32_t longest_reason = 4096;

struct AnswerHeader {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t reason_bytes = 0;
};

}  // namespace lightwell::view
