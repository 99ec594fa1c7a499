#pragma once

#include <cstdint>

#include "view/input/input_event.hpp"

namespace lightwell::view {

/// What an event leaves for the window to do.
enum class Response : std::uint8_t {
    nothing,
    redraw,
    screenshot,
    toggle_fullscreen,
    back_out,  ///< Of full screen, or else it closes.
    close,
};

/// The keys that every window has, whatever it shows, for a press that no handler has taken.
[[nodiscard]] inline Response window_control(const InputEvent& press) {
    if (press.modifiers.alt) {
        return Response::nothing;
    }
    return press.key == "f11"      ? Response::toggle_fullscreen
           : press.key == "escape" ? Response::back_out
           : press.key == "q"      ? Response::close
                                   : Response::nothing;
}

}  // namespace lightwell::view
