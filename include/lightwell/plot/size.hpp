#pragma once

namespace lightwell {

/// A picture's size: at most 65,535 pixels a side, and 2^30 in all.
struct Size {
    int width = 0;
    int height = 0;

    friend constexpr bool operator==(Size, Size) = default;
};

}  // namespace lightwell
