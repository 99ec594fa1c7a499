#pragma once

#include <cstdint>
#include <string>

#include "plot/decor/metrics.hpp"

namespace lightwell::plot {

struct ColorWheel;

/// The pixels that each part takes from a margin; 0 for a part that is not there.
struct Margins {
    int title = 0;
    int headroom = 0;  ///< For the notes of the y axis and the colour bar, beside the title.
    int x_ticks = 0;
    int x_note = 0;  ///< Shares its line with the caption.
    int x_caption = 0;
    int y_ticks = 0;
    int y_caption = 0;
    int overhang = 0;  ///< Of the last label of the x axis, under the colour bar if there is one.
    int color_bar = 0;
    int color_bar_caption = 0;

    [[nodiscard]] int left() const { return y_ticks + y_caption; }
    [[nodiscard]] int right() const { return std::max(overhang, color_bar + color_bar_caption); }
    [[nodiscard]] int top() const { return std::max(title, headroom); }
    /// The lowest label of the y axis hangs below the axes.
    [[nodiscard]] int bottom() const {
        return std::max(x_ticks + std::max(x_note, x_caption), headroom / 4);
    }

    friend bool operator==(const Margins&, const Margins&) = default;
};

/// What a panel asks of its cell.
struct Needs {
    Margins margins;
    double aspect = 0;      ///< Of width to height; 0 to fill the room.
    int least_side = 1;     ///< The axes are no thinner, if there is room, whatever the aspect.
    bool is_field = false;  ///< Its colour bar says more than its ticks.
};

/// Where a panel's parts go.
struct Place {
    Rect axes;
    Rect color_bar;  ///< Empty for none. One that panels share lies outside the cell.
    Margins kept;    ///< Those of its needs for which there is room.

    friend bool operator==(const Place&, const Place&) = default;
};

/// What a scene and a panel tell a space of its place and its surroundings.
struct PanelLayout {
    Rect cell;
    Style style;
    std::uint64_t revision = 0;  ///< Stands for the captions and the legend.
    int font_generation = 0;
    std::uint64_t shapes = 0;  ///< Stands for the arrays' shapes.
    const std::string* title = nullptr;
    const std::string* color_bar_caption = nullptr;
    Metrics metrics{};
    Place place{};
    int color_bar_labels = 0;  ///< The width that they may take.
    bool is_bare = false;
    bool has_color_bar = false;
    const ColorWheel* wheel = nullptr;  ///< It lies in the colour bar's place.
    /// Its labels get no less room than in earlier such frames, so that a live picture holds still.
    bool holds_margins = false;

    friend bool operator==(const PanelLayout&, const PanelLayout&) = default;
};

}  // namespace lightwell::plot
