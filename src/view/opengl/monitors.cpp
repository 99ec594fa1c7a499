#include "view/opengl/monitors.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "core/shared_library.hpp"
#include "view/opengl/glfw.hpp"

namespace lightwell::view {

Size fit_to_screen(const Glfw& glfw, std::int64_t width, std::int64_t height, bool keeps_shape) {
    constexpr double smallest_side = 128;
    int room_x = 1920;
    int room_y = 1080;
    float scale = 1;
    if (GLFWmonitor* monitor = glfw.glfwGetPrimaryMonitor()) {
        glfw.glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room_x, &room_y);
        glfw.glfwGetMonitorContentScale(monitor, &scale, nullptr);
    }
    const auto x = static_cast<double>(width);
    const auto y = static_cast<double>(height);
    // By a whole number, so that every pixel is enlarged alike.
    const double grow = keeps_shape ? std::ceil(smallest_side / std::max(x, y)) : 1;
    const double zoom = std::min({grow, room_x / (x * scale), room_y / (y * scale)});
    const double least = keeps_shape ? 1 : smallest_side;
    return {static_cast<int>(std::max(x * zoom, least)),
            static_cast<int>(std::max(y * zoom, least))};
}

GLFWmonitor* monitor_under(const Glfw& glfw, const plot::Rect& place) {
    int count = 0;
    GLFWmonitor** monitors = glfw.glfwGetMonitors(&count);
    for (GLFWmonitor* monitor : std::span(monitors, count)) {
        if (const GLFWvidmode* mode = glfw.glfwGetVideoMode(monitor)) {
            plot::Rect screen{0, 0, mode->width, mode->height};
            glfw.glfwGetMonitorPos(monitor, &screen.x, &screen.y);
            if (screen.contains(place.x + place.width / 2.0, place.y + place.height / 2.0)) {
                return monitor;
            }
        }
    }
    return glfw.glfwGetPrimaryMonitor();
}

void keep_on_monitor(const Glfw& glfw, GLFWwindow* window, GLFWmonitor* monitor,
                     const plot::Rect& before) {
    int (*move)(void* display, unsigned long window, int x, int y) = nullptr;
    if (glfw.guard == nullptr ||
        !core::SharedLibrary::already_loaded("libX11.so.6").load("XMoveWindow", move)) {
        return;
    }
    std::pair<int, int> now;
    std::pair<int, int> corner;
    glfw.glfwGetWindowPos(window, &now.first, &now.second);
    glfw.glfwGetMonitorPos(monitor, &corner.first, &corner.second);
    // A window manager may not have moved it yet.
    if (now != corner && now != std::pair(before.x, before.y)) {
        move(glfw.x11_display(), glfw.x11_window(window), corner.first, corner.second);
    }
}

}  // namespace lightwell::view
