#pragma once

#include <optional>
#include <span>
#include <vector>

#include "plot/canvas/style.hpp"
#include "plot/decor/mark_list.hpp"
#include "view/figure/control.hpp"

namespace lightwell::view {

/// Where a control lies in a frame.
struct ControlPlace {
    Control* control = nullptr;  ///< Null for the one that turns the pages.
    int page = 0;
    plot::Rect box;
    /// What a click may choose: each of a choice's names, or else the way back and the way on.
    std::vector<plot::Rect> parts{};
    bool lists_choices = false;
};

/// Controls in rows along the foot of a frame. Those that would take too much of it go on further
/// pages.
struct StripLayout {
    plot::Rect area;  ///< Its height is 0 if there is no control to show, or no room.
    int pages = 1;
    std::vector<ControlPlace> places;

    /// `marks` only measures text.
    [[nodiscard]] static StripLayout of(std::span<Control* const> controls, Size frame,
                                        const plot::Style& style, plot::MarkList& marks);

    /// The frame that leaves panels of that size above the controls, and is wide enough for those.
    [[nodiscard]] static Dims frame_for(std::span<Control* const> controls, const Dims& panels,
                                        const plot::Style& style, plot::MarkList& marks);
};

/// Between a control's edge and its text.
[[nodiscard]] inline int control_padding(const plot::Style& style) {
    return style.pixels(8);
}

[[nodiscard]] inline int toggle_side(const plot::Style& style) {
    return style.pixels(16);
}

[[nodiscard]] inline int arrow_width(const plot::Style& style) {
    return style.pixels(18);
}

}  // namespace lightwell::view
