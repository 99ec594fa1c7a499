#pragma once

#include <cstdint>
#include <string>

#include "plot/canvas/style.hpp"

namespace lightwell::plot {

/// What a panel's margins must hold: its own parts, and those of the panels that it lines up with.
struct Margins {
    bool title = false;
    bool x_label = false;
    bool y_label = false;
    bool color_bar = false;
    bool color_bar_label = false;
    bool gutter = false;  ///< Keeps one row's labels from the next row's titles.

    friend bool operator==(const Margins&, const Margins&) = default;
};

/// What a scene and a panel tell a space of its place and its surroundings.
struct PanelLayout {
    Rect cell;
    Style style;
    std::uint64_t revision = 0;  ///< Stands for the captions and the legend.
    int font_generation = 0;
    std::uint64_t shapes = 0;  ///< Stands for the arrays' shapes.
    const std::string* title = nullptr;
    Margins margins{};
    bool is_bare = false;
    bool has_color_bar = false;

    friend bool operator==(const PanelLayout&, const PanelLayout&) = default;
};

}  // namespace lightwell::plot
