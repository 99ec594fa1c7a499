#include "view/input/pixel_input.hpp"

#include <limits>

namespace lightwell::view {

Response PixelInput::handle(const InputEvent& event, const plot::Rect& area, Size frame) {
    constexpr double nowhere = std::numeric_limits<double>::quiet_NaN();
    const std::optional<plot::Point>& at = event.position;
    const bool is_on_frame = at && area.contains(at->x, at->y);
    Cursor cursor{-1, -1, nowhere, nowhere};
    if (is_on_frame || (at && !held_.empty())) {
        cursor = {0, 0, (at->x - area.x) * frame.width / area.width,
                  (at->y - area.y) * frame.height / area.height};
    }
    if (event.action) {
        handle_mouse(event, cursor, is_on_frame);
    } else if (event.is_key_release) {
        key_release_handler(KeyEvent{event.key, event.modifiers, cursor});
    } else if (!key_handler(KeyEvent{event.key, event.modifiers, cursor})) {
        return window_control(event);
    }
    return Response::nothing;
}

void PixelInput::handle_mouse(const InputEvent& event, const Cursor& cursor, bool is_on_frame) {
    MouseEvent told{*event.action, event.button, event.steps, event.modifiers, cursor};
    if (told.action == MouseAction::move) {
        told.button = held_.empty() ? MouseButton::none : held_.front();
    } else if (told.action == MouseAction::release ? std::erase(held_, told.button) == 0
                                                   : !is_on_frame) {
        // So a handler may index its pixels with the place of a click.
        return;
    } else if (told.action == MouseAction::press) {
        held_.push_back(told.button);
    }
    mouse_handler(told);
}

}  // namespace lightwell::view
