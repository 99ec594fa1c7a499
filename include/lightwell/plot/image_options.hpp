#pragma once

#include <cstdint>
#include <optional>

#include <lightwell/core/channels.hpp>
#include <lightwell/core/dims.hpp>
#include <lightwell/core/dtype.hpp>
#include <lightwell/plot/color.hpp>
#include <lightwell/plot/colormap.hpp>

namespace lightwell {

/// What a pixel shows of the elements that it covers.
enum class Reduction : std::uint8_t {
    mean,  ///< Each element weighs as much as the area that it shares with the pixel.
    min,
    max,
    nearest,  ///< Only the element under the pixel's centre, so fine detail aliases.
};

struct ImageOptions {
    Colormap colormap{};
    /// The values at the colormap's ends. Each defaults to the array's finite extreme; for a colour
    /// image, to 0 and to the element type's full brightness.
    std::optional<double> vmin{};
    std::optional<double> vmax{};
    /// Defaults to transparent in a bare frame, and to magenta where the frame has a background.
    std::optional<Color> nan_color{};
    Reduction reduction = Reduction::mean;
    ChannelOrder channel_order = ChannelOrder::rgb;
    ChannelAxis channel_axis = ChannelAxis::automatic;
    /// True takes a snapshot, so that the array may change or go at once. False borrows the array
    /// and reads it afresh for each frame: it and its stream must live while frames are drawn.
    bool copy = true;
};

/// Throws what `Figure::image` would throw for an array of this type and shape, without the array.
void check_image(DType dtype, const Dims& shape, const ImageOptions& options = {});

}  // namespace lightwell
