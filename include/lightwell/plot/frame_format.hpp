#pragma once

#include <cstdint>
#include <optional>

#include <lightwell/core/array_view.hpp>
#include <lightwell/core/yuv.hpp>

namespace lightwell {

/// How a camera or a decoder lays out a frame of H by W pixels, in samples of uint8 or uint16.
enum class FrameFormat : std::uint8_t {
    nv12,  ///< (3H/2, W): the rows of Y, and then U and V in turn for each 2 by 2 pixels.
    i420,  ///< (3H/2, W): the rows of Y, all of U and then all of V, two of their rows to a row.
    p010,  ///< As `nv12`, in the high 10 bits of uint16 or int16.
    yuyv,  ///< (H, W, 2) or (H, 2W): Y, U, Y and V for each two pixels of a row.
    /// (H, W), with these colours in the first two pixels of row 0, and then of row 1.
    bayer_rggb,
    bayer_bggr,
    bayer_grbg,
    bayer_gbrg,
};

/// A frame whose planes lie apart. Half of an odd H or W is rounded up.
struct Planes {
    ArrayView y;  ///< (H, W)
    /// (H/2, W/2). For `nv12` and `p010` it has V too, and is (H/2, W/2, 2) or (H/2, W).
    ArrayView u;
    std::optional<ArrayView> v{};  ///< (H/2, W/2), for `i420`.
};

}  // namespace lightwell
