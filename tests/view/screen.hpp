#pragma once

#include <chrono>
#include <string>
#include <thread>

#include "support/picture.hpp"

namespace lightwell::test {

/// Input and pictures travel through the X server, so each takes a moment to arrive.
template <class Check>
testing::AssertionResult eventually(const Check& check) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(10);
    testing::AssertionResult result(check());
    for (; !result && std::chrono::steady_clock::now() < deadline;
         result = testing::AssertionResult(check())) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return result;
}

/// The X display, as a user sees and touches it.
namespace screen {

/// The id of the visible window with this title.
[[nodiscard]] std::string find_window(const std::string& title);

/// Of the whole screen.
[[nodiscard]] Size size();
[[nodiscard]] Size size_of(const std::string& window);

/// Tells a window that it is minimised, as a window manager would.
void minimise(const std::string& window);

/// What the X server shows of a window. Throws unless all of that is on the screen.
[[nodiscard]] Picture capture(const std::string& window);

/// Injects input with the xdotool program.
void xdotool(const std::string& arguments);

/// Takes effect in programs that start afterwards. Zero removes the setting.
void set_dots_per_inch(int dots);

}  // namespace screen
}  // namespace lightwell::test
