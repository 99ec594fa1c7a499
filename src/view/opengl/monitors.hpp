#pragma once

#include <cstdint>

#include <lightwell/plot/size.hpp>

#include "plot/canvas/geometry.hpp"

struct GLFWmonitor;
struct GLFWwindow;

namespace lightwell::view {

struct Glfw;

/// The size of a window for a picture of that size: shrunk to fit the screen, and not too small to
/// use. Unless it `keeps_shape`, a narrow picture gets a wider window.
[[nodiscard]] Size fit_to_screen(const Glfw& glfw, std::int64_t width, std::int64_t height,
                                 bool keeps_shape);

/// The monitor that holds the middle of that part of the desktop, or else the primary one.
/// Null if there is none.
[[nodiscard]] GLFWmonitor* monitor_under(const Glfw& glfw, const plot::Rect& place);

/// Call it once a window that was at `before` fills the monitor. On an X display with neither RandR
/// nor a window manager, GLFW has put it at coordinates that it never set, and this brings it back.
void keep_on_monitor(const Glfw& glfw, GLFWwindow* window, GLFWmonitor* monitor,
                     const plot::Rect& before);

}  // namespace lightwell::view
