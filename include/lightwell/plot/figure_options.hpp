#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <lightwell/plot/axes_options.hpp>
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
    /// The axes that all panels have in common: their limits, scale, pan and zoom.
    WhichAxes share = WhichAxes::none;
    /// What each panel starts with.
    ColorBarMode color_bar = ColorBarMode::own;
};

/// A figure's panels fill its cells row by row, and may leave the last ones blank.
struct PanelGrid {
    static constexpr int most_each_way = 16;

    int rows = 1;
    int columns = 1;
    int panels = 1;

    friend constexpr bool operator==(PanelGrid, PanelGrid) = default;
};

}  // namespace lightwell
