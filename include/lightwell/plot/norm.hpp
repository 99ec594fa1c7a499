#pragma once

#include <cstdint>

namespace lightwell {

/// How values are spread over a colormap.
enum class Norm : std::uint8_t {
    linear,
    log,        ///< Values that are not positive get the colour of NaN.
    symmetric,  ///< Linear, with zero at the colormap's middle.
    symlog,     ///< Linear near zero, and logarithmic beyond that on both sides.
    equalize,   ///< Each colour covers as many pixels as any other. For densities only.
};

}  // namespace lightwell
