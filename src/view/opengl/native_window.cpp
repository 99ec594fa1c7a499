#include "view/opengl/native_window.hpp"

#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "gl/context_state.hpp"
#include "view/opengl/glfw.hpp"
#include "view/opengl/monitors.hpp"

namespace lightwell::view {
namespace {

/// The window whose GLFW is handling events on this thread. GLFW's callbacks run only then.
thread_local NativeWindow* polled = nullptr;

Modifiers modifiers_of(int bits) {
    return {(bits & GLFW_MOD_SHIFT) != 0, (bits & GLFW_MOD_CONTROL) != 0,
            (bits & GLFW_MOD_ALT) != 0};
}

int modifier_bit(int key) {
    switch (key) {
        case GLFW_KEY_LEFT_SHIFT:
        case GLFW_KEY_RIGHT_SHIFT: return GLFW_MOD_SHIFT;
        case GLFW_KEY_LEFT_CONTROL:
        case GLFW_KEY_RIGHT_CONTROL: return GLFW_MOD_CONTROL;
        case GLFW_KEY_LEFT_ALT:
        case GLFW_KEY_RIGHT_ALT: return GLFW_MOD_ALT;
        default: return 0;
    }
}

std::string key_name(const Glfw& glfw, int key, int scancode) {
    static constexpr auto named = std::to_array<std::pair<int, const char*>>({
        {GLFW_KEY_SPACE, "space"},
        {GLFW_KEY_ESCAPE, "escape"},
        {GLFW_KEY_ENTER, "enter"},
        {GLFW_KEY_KP_ENTER, "enter"},
        {GLFW_KEY_TAB, "tab"},
        {GLFW_KEY_BACKSPACE, "backspace"},
        {GLFW_KEY_DELETE, "delete"},
        {GLFW_KEY_HOME, "home"},
        {GLFW_KEY_END, "end"},
        {GLFW_KEY_PAGE_UP, "pageup"},
        {GLFW_KEY_PAGE_DOWN, "pagedown"},
        {GLFW_KEY_LEFT, "left"},
        {GLFW_KEY_RIGHT, "right"},
        {GLFW_KEY_UP, "up"},
        {GLFW_KEY_DOWN, "down"},
    });
    for (const auto& [code, name] : named) {
        if (code == key) {
            return name;
        }
    }
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) {
        return fmt::format("f{}", key - GLFW_KEY_F1 + 1);
    }
    // By name, so that a letter is the one on the key in any keyboard layout.
    const char* printable = glfw.glfwGetKeyName(key, scancode);
    const bool is_latin = printable != nullptr && static_cast<unsigned char>(*printable) < 0xC4;
    if (!is_latin && key >= GLFW_KEY_A && key <= GLFW_KEY_Z) {
        // A layout with other letters gives the Latin one in that place, so the controls work.
        return {static_cast<char>('a' + key - GLFW_KEY_A)};
    }
    return printable != nullptr ? printable : "";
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

}  // namespace

NativeWindow::NativeWindow(std::int64_t width, std::int64_t height, bool keeps_shape)
    : lease_(lease_glfw()), glfw_(*lease_) {
    const DisplayGuard::Calls calls;
    try {
        create(width, height, keeps_shape);
        listen();
    } catch (...) {
        destroy();
        throw;
    }
}

NativeWindow::~NativeWindow() {
    destroy();
}

void NativeWindow::create(std::int64_t width, std::int64_t height, bool keeps_shape) {
    const std::scoped_lock lock(window_system_mutex());
    const NoContextScope scope;
    const Size size = fit_to_screen(glfw_, width, height, keeps_shape);
    glfw_.glfwDefaultWindowHints();
    glfw_.glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfw_.glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfw_.glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfw_.glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfw_.glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfw_.glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    // A full screen stays on show while the user works on another monitor.
    glfw_.glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfw_.glfwWindowHintString(GLFW_X11_CLASS_NAME, "Lightwell");
    glfw_.glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "lightwell");
    window_ = glfw_.glfwCreateWindow(size.width, size.height, "Lightwell", nullptr, nullptr);
    if (window_ == nullptr) {
        core::fail(ErrorKind::unavailable, "cannot open a window with OpenGL 3.3: {}",
                   glfw_.last_error());
    }
    if (glfw_.guard != nullptr) {
        glfw_.guard->watch_window(glfw_.x11_window(window_));
    }
    glfw_.glfwMakeContextCurrent(window_);
    context_ = gl::Context::current();
}

void NativeWindow::listen() {
    const auto damage = [](GLFWwindow*, auto...) {
        if (polled != nullptr) {
            polled->damaged_ = true;
        }
    };
    glfw_.glfwSetWindowRefreshCallback(window_, damage);
    glfw_.glfwSetFramebufferSizeCallback(window_, damage);
    glfw_.glfwSetWindowContentScaleCallback(window_, damage);
    glfw_.glfwSetWindowIconifyCallback(window_, [](GLFWwindow*, int is_minimised) {
        if (polled != nullptr) {
            polled->is_minimised_ = is_minimised == GLFW_TRUE;
        }
    });
    glfw_.glfwSetCursorPosCallback(window_, [](GLFWwindow*, double x, double y) {
        polled->cursor_ = polled->in_frame(x, y);
        polled->push({MouseAction::move});
    });
    glfw_.glfwSetCursorEnterCallback(window_, [](GLFWwindow*, int entered) {
        polled->pointer_has_left_ = entered == GLFW_FALSE;
        if (polled->pointer_has_left_) {
            polled->push({MouseAction::move});
        }
    });
    glfw_.glfwSetMouseButtonCallback(window_, [](GLFWwindow*, int button, int action, int bits) {
        constexpr std::array buttons{MouseButton::left, MouseButton::right, MouseButton::middle};
        if (button < std::ssize(buttons)) {
            const bool is_press = action == GLFW_PRESS;
            polled->modifiers_ = modifiers_of(bits);
            polled->buttons_held_ |= 1 << button;
            polled->push({.action = is_press ? MouseAction::press : MouseAction::release,
                          .button = buttons[button]});
            polled->buttons_held_ &= is_press ? ~0 : ~(1 << button);
        }
    });
    glfw_.glfwSetScrollCallback(window_, [](GLFWwindow*, double, double steps) {
        polled->push({.action = MouseAction::scroll, .steps = steps});
    });
    glfw_.glfwSetKeyCallback(window_, [](GLFWwindow*, int key, int scancode, int action, int bits) {
        // On X11 the bits are from before this key.
        const int own = modifier_bit(key);
        polled->modifiers_ = modifiers_of(action == GLFW_RELEASE ? bits & ~own : bits | own);
        if (std::string name = key_name(polled->glfw_, key, scancode);
            action != GLFW_REPEAT && !name.empty()) {
            polled->push({.action = std::nullopt,
                          .key = std::move(name),
                          .is_key_release = action == GLFW_RELEASE});
        }
    });
}

void NativeWindow::push(InputEvent event) {
    event.modifiers = modifiers_;
    if (!pointer_has_left_ || buttons_held_ != 0) {
        event.position = cursor();
    }
    if (event.action == MouseAction::move && !inputs_.empty() &&
        inputs_.back().action == MouseAction::move) {
        inputs_.pop_back();
    }
    inputs_.push_back(std::move(event));
}

void NativeWindow::destroy() noexcept {
    if (window_ == nullptr || gl::drivers_are_gone()) {
        return;
    }
    const DisplayGuard::Calls calls;
    try {
        if (context_ && loss() != nullptr) {
            gl::ContextState::of(*context_).abandon();
        } else if (context_) {
            gl::ContextState::of(*context_).shut_down();
        }
        if (glfw_.is_disconnected()) {
            return;
        }
        const std::scoped_lock lock(window_system_mutex());
        const NoContextScope scope;
        glfw_.glfwDestroyWindow(window_);
        // Until the display hears of it, the window stays on the screen.
        glfw_.glfwPollEvents();
    } catch (const std::exception& error) {
        core::warn(error.what());
    }
}

void NativeWindow::poll(std::chrono::duration<double> patience) {
    const DisplayGuard::Calls calls;
    if (const auto now = std::chrono::steady_clock::now(); now >= next_check_) {
        next_check_ = now + std::chrono::milliseconds(500);
        check_for_loss();
    }
    if (loss() != nullptr) {
        return;
    }
    polled = this;
    if (patience.count() > 0 && inputs_.empty()) {
        glfw_.glfwWaitEventsTimeout(patience.count());
    } else {
        glfw_.glfwPollEvents();
    }
    polled = nullptr;
}

std::optional<InputEvent> NativeWindow::next_input() {
    if (inputs_.empty()) {
        return std::nullopt;
    }
    InputEvent event = std::move(inputs_.front());
    inputs_.pop_front();
    return event;
}

bool NativeWindow::should_close() const {
    return glfw_.glfwWindowShouldClose(window_) != GLFW_FALSE;
}

const char* NativeWindow::loss() const {
    if (glfw_.is_disconnected()) {
        return "its connection to the display has broken";
    }
    return glfw_.guard != nullptr && glfw_.guard->has_lost_window()
               ? "another program has destroyed it"
               : nullptr;
}

void NativeWindow::check_for_loss() const {
    // Nothing tells a window that another program has destroyed it, but asking about it fails.
    if (loss() == nullptr) {
        DisplayGuard::renew();
        (void)framebuffer_size();
    }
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

void NativeWindow::set_fullscreen(bool enabled) {
    if (enabled == is_fullscreen() || loss() != nullptr) {
        return;
    }
    const DisplayGuard::Calls calls;
    GLFWmonitor* monitor = nullptr;
    plot::Rect place = std::exchange(windowed_place_, std::nullopt).value_or(plot::Rect{});
    int rate = GLFW_DONT_CARE;
    if (enabled) {
        glfw_.glfwGetWindowPos(window_, &place.x, &place.y);
        glfw_.glfwGetWindowSize(window_, &place.width, &place.height);
        monitor = monitor_under(glfw_, place);
        const GLFWvidmode* mode = monitor != nullptr ? glfw_.glfwGetVideoMode(monitor) : nullptr;
        if (mode == nullptr) {
            core::warn("a window cannot fill the screen, as the display names no monitor");
            return;
        }
        // The monitor's present mode, so that GLFW does not change it.
        windowed_place_ = std::exchange(place, {0, 0, mode->width, mode->height});
        rate = mode->refreshRate;
    }
    polled = this;
    glfw_.glfwSetWindowMonitor(window_, monitor, place.x, place.y, place.width, place.height, rate);
    polled = nullptr;
    if (windowed_place_) {
        keep_on_monitor(glfw_, window_, monitor, *windowed_place_);
    }
    // The window has moved under the pointer.
    cursor_.reset();
}

bool NativeWindow::can_wait_for_screen() const {
    return !glfw_.is_on_wayland && !is_minimised_;
}

void NativeWindow::swap(bool vsync) {
    if (loss() != nullptr) {
        return;
    }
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
