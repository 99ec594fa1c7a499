#pragma once

#include <vector>

#include <lightwell/plot/size.hpp>

#include "view/figure/figure_state.hpp"
#include "view/input/response.hpp"

namespace lightwell::view {

/// Gives input to the handlers of a window that has no figure, in the pixels of its frames.
class PixelInput {
public:
    /// `area` is the part of the window that shows a frame of that size.
    [[nodiscard]] Response handle(const InputEvent& event, const plot::Rect& area, Size frame);

    HandlerSlot<KeyHandler> key_handler;
    HandlerSlot<KeyHandler> key_release_handler;
    HandlerSlot<MouseHandler> mouse_handler;

private:
    void handle_mouse(const InputEvent& event, const Cursor& cursor, bool is_on_frame);

    /// The buttons that were pressed on the frame and are still down, first to last.
    std::vector<MouseButton> held_;
};

}  // namespace lightwell::view
