#pragma once

#include <string>

#include "support/picture.hpp"

namespace lightwell::test {

/// The X display, as a user sees and touches it.
namespace screen {

/// The id of the visible window with this title.
[[nodiscard]] std::string find_window(const std::string& title);

/// What the X server shows of a window.
[[nodiscard]] Picture capture(const std::string& window);

/// Injects input with the xdotool program.
void xdotool(const std::string& arguments);

/// Takes effect in programs that start afterwards. Zero removes the setting.
void set_dots_per_inch(int dots);

}  // namespace screen
}  // namespace lightwell::test
