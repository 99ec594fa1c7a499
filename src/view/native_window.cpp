#include "view/native_window.hpp"

#include <algorithm>
#include <mutex>
#include <thread>

#include "core/errors.hpp"
#include "gl/context_state.hpp"
#include "view/glfw.hpp"

namespace lightwell::view {
namespace {

/// GLFW has one event queue and no locks, so the thread with an open window has it to itself.
struct Ownership {
    std::mutex mutex;
    std::thread::id thread;
    int windows = 0;

    void require_thread() const {
        if (windows > 0 && thread != std::this_thread::get_id()) {
            core::fail(ErrorKind::misuse,
                       "another thread has a window open; use all windows on one thread");
        }
    }
} ownership;

NativeWindow& owner_of(GLFWwindow* window) {
    return *static_cast<NativeWindow*>(glfw().glfwGetWindowUserPointer(window));
}

/// GLFW switches contexts without knowing the user's, and EGL and GLX exclude each other.
class NoContextScope {
public:
    NoContextScope() { gl::rebind(previous_, {}); }
    ~NoContextScope() {
        try {
            gl::rebind(gl::current_binding(), previous_);
        } catch (const std::exception& error) {
            core::warn(error.what());
        }
    }
    NoContextScope(const NoContextScope&) = delete;
    NoContextScope& operator=(const NoContextScope&) = delete;

private:
    gl::Binding previous_ = gl::current_binding();
};

Size fit_to_screen(const Glfw& glfw, std::int64_t width, std::int64_t height) {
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
    const double shrink = std::min({1.0, room_x / (x * scale), room_y / (y * scale)});
    return {static_cast<int>(std::max(x * shrink, smallest_side)),
            static_cast<int>(std::max(y * shrink, smallest_side))};
}

}  // namespace

NativeWindow::NativeWindow(std::int64_t width, std::int64_t height, Navigator& navigator)
    : glfw_(glfw()), navigator_(navigator) {
    {
        const std::scoped_lock lock(ownership.mutex);
        ownership.require_thread();
        ownership.thread = std::this_thread::get_id();
        ++ownership.windows;
    }
    try {
        create(width, height);
        listen();
    } catch (...) {
        destroy();
        throw;
    }
}

NativeWindow::~NativeWindow() {
    destroy();
}

void NativeWindow::require_thread() {
    const std::scoped_lock lock(ownership.mutex);
    ownership.require_thread();
}

void NativeWindow::create(std::int64_t width, std::int64_t height) {
    const NoContextScope scope;
    const Size size = fit_to_screen(glfw_, width, height);
    glfw_.glfwDefaultWindowHints();
    glfw_.glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfw_.glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfw_.glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfw_.glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfw_.glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfw_.glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfw_.glfwWindowHintString(GLFW_X11_CLASS_NAME, "Lightwell");
    glfw_.glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "lightwell");
    window_ = glfw_.glfwCreateWindow(size.width, size.height, "Lightwell", nullptr, nullptr);
    if (window_ == nullptr) {
        core::fail(ErrorKind::unavailable, "cannot open a window with OpenGL 3.3: {}",
                   glfw_.last_error());
    }
    glfw_.glfwMakeContextCurrent(window_);
    context_ = gl::Context::current();
}

void NativeWindow::listen() {
    glfw_.glfwSetWindowUserPointer(window_, this);
    glfw_.glfwSetWindowRefreshCallback(
        window_, [](GLFWwindow* window) { owner_of(window).damaged_ = true; });
    glfw_.glfwSetFramebufferSizeCallback(
        window_, [](GLFWwindow* window, int, int) { owner_of(window).damaged_ = true; });
    glfw_.glfwSetWindowContentScaleCallback(
        window_, [](GLFWwindow* window, float, float) { owner_of(window).damaged_ = true; });
    glfw_.glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
        NativeWindow& self = owner_of(window);
        self.cursor_ = self.in_frame(x, y);
        self.damaged_ |= self.navigator_.move(*self.cursor_);
    });
    glfw_.glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int) {
        NativeWindow& self = owner_of(window);
        if (button == GLFW_MOUSE_BUTTON_LEFT && action == GLFW_PRESS) {
            self.navigator_.press(self.cursor());
        } else if (button == GLFW_MOUSE_BUTTON_LEFT) {
            self.navigator_.release();
        }
    });
    glfw_.glfwSetScrollCallback(window_, [](GLFWwindow* window, double, double steps) {
        NativeWindow& self = owner_of(window);
        self.damaged_ |= self.navigator_.scroll(self.cursor(), steps);
    });
    glfw_.glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int code, int action, int) {
        NativeWindow& self = owner_of(window);
        if (action != GLFW_PRESS) {
            return;
        }
        // By name, so that a letter is the one on the key in any keyboard layout.
        const char* printable = self.glfw_.glfwGetKeyName(key, code);
        const std::string_view name =
            printable != nullptr ? printable : (key == GLFW_KEY_HOME ? "home" : "");
        if (key == GLFW_KEY_ESCAPE || name == "q") {
            self.glfw_.glfwSetWindowShouldClose(window, GLFW_TRUE);
        }
        self.damaged_ |= self.navigator_.key(name);
    });
}

void NativeWindow::destroy() noexcept {
    const std::scoped_lock lock(ownership.mutex);
    --ownership.windows;
    if (window_ == nullptr || gl::drivers_are_gone()) {
        return;
    }
    try {
        if (context_) {
            gl::ContextState::of(*context_).shut_down();
        }
        const NoContextScope scope;
        glfw_.glfwDestroyWindow(window_);
        // Until the display hears of it, the window stays on the screen.
        glfw_.glfwPollEvents();
    } catch (const std::exception& error) {
        core::warn(error.what());
    }
}

void NativeWindow::poll_events() const {
    glfw_.glfwPollEvents();
}

void NativeWindow::wait_for_events() const {
    glfw_.glfwWaitEvents();
}

bool NativeWindow::should_close() const {
    return glfw_.glfwWindowShouldClose(window_) != GLFW_FALSE;
}

Size NativeWindow::framebuffer_size() const {
    Size size;
    glfw_.glfwGetFramebufferSize(window_, &size.width, &size.height);
    return size;
}

double NativeWindow::scale() const {
    float scale = 1;
    glfw_.glfwGetWindowContentScale(window_, &scale, nullptr);
    return std::clamp<double>(scale, 0.5, 8);
}

int NativeWindow::refresh_rate() const {
    GLFWmonitor* monitor = glfw_.glfwGetPrimaryMonitor();
    const GLFWvidmode* mode = monitor != nullptr ? glfw_.glfwGetVideoMode(monitor) : nullptr;
    return mode != nullptr && mode->refreshRate > 0 ? mode->refreshRate : 60;
}

void NativeWindow::set_title(const std::string& title) {
    if (title != title_) {
        title_ = title;
        glfw_.glfwSetWindowTitle(window_, title.empty() ? "Lightwell" : title.c_str());
    }
}

void NativeWindow::swap(bool vsync) {
    if (vsync_ != vsync || context_->api() == gl::Api::egl) {
        // For these, GLFW goes by the window that it last made current itself.
        glfw_.glfwMakeContextCurrent(window_);
    }
    if (vsync_ != vsync) {
        glfw_.glfwSwapInterval(vsync ? 1 : 0);
        vsync_ = vsync;
    }
    glfw_.glfwSwapBuffers(window_);
}

plot::Point NativeWindow::in_frame(double x, double y) const {
    Size window;
    glfw_.glfwGetWindowSize(window_, &window.width, &window.height);
    const Size frame = framebuffer_size();
    return {x * frame.width / std::max(window.width, 1),
            y * frame.height / std::max(window.height, 1)};
}

plot::Point NativeWindow::cursor() const {
    // Where the events so far put it; by now the pointer itself may have moved on.
    if (cursor_) {
        return *cursor_;
    }
    double x = 0;
    double y = 0;
    glfw_.glfwGetCursorPos(window_, &x, &y);
    return in_frame(x, y);
}

}  // namespace lightwell::view
