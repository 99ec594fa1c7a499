#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <lightwell/plot/size.hpp>

namespace lightwell {

enum class Theme : std::uint8_t { light, dark };

struct FigureOptions {
    /// In pixels. Defaults to 960 x 720 times `scale`; for a bare figure with an image, to one
    /// pixel an element.
    std::optional<Size> size{};
    /// No title, axes, legend or colour bar: the data fills the frame, and the limits are its
    /// edges.
    bool bare = false;
    /// UTF-8, as is all text.
    std::string title{};
    /// The grid of panels, up to 16 each way.
    int rows = 1;
    int columns = 1;
    Theme theme = Theme::light;
    /// Enlarges text, lines and markers, from 0.25 to 16 times: 3 suits a figure for print.
    double scale = 1;
    /// Lets a float16 frame, or a texture of over 8 bits, hold more than the 8-bit colours. Images,
    /// densities and colour bars then interpolate the colormap, and a colour image stays precise.
    bool deep_color = false;
};

}  // namespace lightwell
