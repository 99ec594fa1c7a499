#pragma once

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <memory>
#include <mutex>
#include <string>

#include "view/opengl/display_guard.hpp"

#define LIGHTWELL_GLFW_FUNCTIONS(X)   \
    X(glfwInit)                       \
    X(glfwGetError)                   \
    X(glfwDefaultWindowHints)         \
    X(glfwWindowHint)                 \
    X(glfwWindowHintString)           \
    X(glfwCreateWindow)               \
    X(glfwDestroyWindow)              \
    X(glfwMakeContextCurrent)         \
    X(glfwSwapBuffers)                \
    X(glfwSwapInterval)               \
    X(glfwPollEvents)                 \
    X(glfwWaitEventsTimeout)          \
    X(glfwWindowShouldClose)          \
    X(glfwSetWindowTitle)             \
    X(glfwSetWindowMonitor)           \
    X(glfwGetWindowPos)               \
    X(glfwGetWindowSize)              \
    X(glfwGetFramebufferSize)         \
    X(glfwGetWindowContentScale)      \
    X(glfwGetCursorPos)               \
    X(glfwGetKeyName)                 \
    X(glfwGetPrimaryMonitor)          \
    X(glfwGetMonitors)                \
    X(glfwGetMonitorPos)              \
    X(glfwGetMonitorWorkarea)         \
    X(glfwGetMonitorContentScale)     \
    X(glfwGetVideoMode)               \
    X(glfwSetKeyCallback)             \
    X(glfwSetMouseButtonCallback)     \
    X(glfwSetCursorPosCallback)       \
    X(glfwSetCursorEnterCallback)     \
    X(glfwSetScrollCallback)          \
    X(glfwSetWindowRefreshCallback)   \
    X(glfwSetWindowIconifyCallback)   \
    X(glfwSetFramebufferSizeCallback) \
    X(glfwSetWindowContentScaleCallback)

namespace lightwell::view {

struct Glfw {
#define LIGHTWELL_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT
    LIGHTWELL_GLFW_FUNCTIONS(LIGHTWELL_DECLARE)
#undef LIGHTWELL_DECLARE

    // Null in a GLFW without X11.
    void* (*x11_display)() = nullptr;
    unsigned long (*x11_window)(GLFWwindow*) = nullptr;
    /// Null unless it is connected to an X server.
    DisplayGuard* guard = nullptr;
    /// Whether a Wayland compositor shows its windows, itself or through XWayland.
    bool is_on_wayland = false;

    [[nodiscard]] bool is_disconnected() const {
        return guard != nullptr && guard->is_broken();
    }
    [[nodiscard]] std::string last_error() const;
};

/// A private copy of GLFW, started, that nobody else uses while the result is held. GLFW has one
/// event queue and no locks, so with a copy each, windows are independent of one another, of their
/// threads, and of any GLFW in the user's program.
/// Throws `unavailable` where there is no GLFW or no display.
[[nodiscard]] std::shared_ptr<const Glfw> lease_glfw();

/// Hold it to make or destroy a window: GLFW then swaps the process's handler of X errors.
[[nodiscard]] std::mutex& window_system_mutex();

}  // namespace lightwell::view
