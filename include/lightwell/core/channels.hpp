#pragma once

#include <cstdint>

namespace lightwell {

enum class ChannelOrder : std::uint8_t { rgb, bgr };

/// Where an array has its channels.
enum class ChannelAxis : std::uint8_t {
    automatic,  ///< None with two axes; else the last if it can count channels, else as `first`.
    last,       ///< (height, width, channels)
    first,      ///< (channels, height, width)
    none,       ///< (height, width)
};

}  // namespace lightwell
