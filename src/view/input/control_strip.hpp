#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "view/input/input_event.hpp"
#include "view/input/strip_marks.hpp"

namespace lightwell::view {

/// One view's picture of a figure's controls, and what the user does to them there. The scene must
/// be locked.
class ControlStrip {
public:
    ControlStrip(const ControlSet& controls, plot::Font& font)
        : controls_(controls), marks_(font) {}

    /// As `StripLayout::frame_for`.
    [[nodiscard]] Dims frame_for(const Dims& panels, const plot::Style& style);

    /// Returns where it lies in such a frame. The calls below go by that.
    plot::Rect lay_out(Size frame, const plot::Style& style);
    /// `frame` is the whole of it.
    void draw(const core::Queue& queue, const plot::Canvas& frame);

    [[nodiscard]] const plot::Rect& area() const { return layout_.area; }

    // The left button, from a press within `area` to its release.
    void press(plot::Point at);
    void move(plot::Point to);
    /// A click counts if it ends on what it began on.
    void release();

    /// Moves the slider or the choice under the pointer, or else turns the page.
    void scroll(plot::Point at, double steps);
    /// Moves the slider or the choice under the pointer, or else the one that was used last, or
    /// else the first. Returns whether there is one.
    bool step(const std::optional<plot::Point>& pointer, int steps);

private:
    /// What a point lies on.
    struct Spot {
        Control* control = nullptr;
        int part = 0;

        friend bool operator==(const Spot&, const Spot&) = default;
    };

    [[nodiscard]] std::vector<Control*> shown_controls() const;
    [[nodiscard]] const ControlPlace* place_of(const Control* control) const;
    [[nodiscard]] std::optional<Spot> spot_at(plot::Point at) const;
    void click(const Spot& spot);

    const ControlSet& controls_;
    plot::MarkList marks_;
    plot::Style style_;
    StripLayout layout_;
    plot::Cached<std::tuple<std::vector<Control*>, int, int, plot::Style>> laid_out_;
    plot::Cached<std::pair<StripState, int>> marked_;

    int page_ = 0;
    std::optional<Spot> pressed_;
    plot::Point pointer_;
    const Control* last_used_ = nullptr;
    double wheel_ = 0;  ///< What a touchpad has turned that is less than a step.
};

}  // namespace lightwell::view
