#pragma once

#include <cstdint>
#include <optional>

#include <lightwell/core/channels.hpp>
#include <lightwell/core/yuv.hpp>

namespace lightwell {

struct TexelOffset {
    int x = 0;
    int y = 0;
};

struct TransferOptions {
    int level = 0;
    /// The first layer, slice or cube face (+X, -X, +Y, -Y, +Z, -Z).
    int layer = 0;
    /// Where the array's rectangle starts. Without it, the array must be as large as the level.
    std::optional<TexelOffset> at{};
    /// Makes the array's row 0 the rectangle's last row, which OpenGL shows at the top.
    bool flip = false;
    /// The order in the array.
    ChannelOrder order = ChannelOrder::rgb;
    /// Rows and columns come last, or just before the channels; one more axis in front counts
    /// layers, faces or slices. Automatically, a last axis at most 4 long is the channels.
    ChannelAxis channel_axis = ChannelAxis::automatic;
    /// As in OpenGL, an integer's largest value stands for 1.0, except in integer formats.
    /// If false, numbers keep the value that the texture stores.
    bool normalize = true;
};

}  // namespace lightwell
