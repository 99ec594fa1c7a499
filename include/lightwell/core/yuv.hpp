#pragma once

#include <cstdint>

namespace lightwell {

enum class YuvMatrix : std::uint8_t { bt601, bt709, bt2020 };

struct YuvEncoding {
    YuvMatrix matrix = YuvMatrix::bt709;
    bool full_range = false;  ///< Else luma spans 16 to 235, and chroma 16 to 240.
};

}  // namespace lightwell
