#pragma once

#include <optional>
#include <string>

#include <lightwell/view/events.hpp>

#include "plot/canvas/geometry.hpp"

namespace lightwell::view {

/// What a user did, in terms that no window system owns.
struct InputEvent {
    std::optional<MouseAction> action;  ///< Empty for a key.
    std::string key{};                  ///< As in `KeyEvent`.
    MouseButton button = MouseButton::none;
    double steps = 0;
    Modifiers modifiers{};
    /// In the frame's pixels; empty once the pointer has left the frame.
    std::optional<plot::Point> position{};
    bool is_key_release = false;
};

}  // namespace lightwell::view
