#pragma once

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <string>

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
    X(glfwWaitEvents)                 \
    X(glfwWindowShouldClose)          \
    X(glfwSetWindowShouldClose)       \
    X(glfwSetWindowTitle)             \
    X(glfwGetWindowSize)              \
    X(glfwGetFramebufferSize)         \
    X(glfwGetWindowContentScale)      \
    X(glfwGetCursorPos)               \
    X(glfwGetKeyName)                 \
    X(glfwGetPrimaryMonitor)          \
    X(glfwGetMonitorWorkarea)         \
    X(glfwGetMonitorContentScale)     \
    X(glfwGetVideoMode)               \
    X(glfwSetWindowUserPointer)       \
    X(glfwGetWindowUserPointer)       \
    X(glfwSetKeyCallback)             \
    X(glfwSetMouseButtonCallback)     \
    X(glfwSetCursorPosCallback)       \
    X(glfwSetScrollCallback)          \
    X(glfwSetWindowRefreshCallback)   \
    X(glfwSetFramebufferSizeCallback) \
    X(glfwSetWindowContentScaleCallback)

namespace lightwell::view {

struct Glfw {
#define LIGHTWELL_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT
    LIGHTWELL_GLFW_FUNCTIONS(LIGHTWELL_DECLARE)
#undef LIGHTWELL_DECLARE

    [[nodiscard]] std::string last_error() const;
};

/// A private copy of GLFW, loaded and started on first use, that shares no state with one that the
/// user's program has. Throws `unavailable` where there is no GLFW or no display.
[[nodiscard]] const Glfw& glfw();

}  // namespace lightwell::view
