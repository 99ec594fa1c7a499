#include <lightwell/view/window.hpp>

#include "core/errors.hpp"
#include "view/opengl/window_sink.hpp"

namespace lightwell {

using namespace std::chrono_literals;

Window::Window(const Figure& figure, const WindowOptions& options)
    : state_(std::make_unique<view::WindowSink>(figure, options)) {}

Window::~Window() = default;
Window::Window(Window&& other) noexcept = default;
Window& Window::operator=(Window&& other) noexcept = default;

view::WindowSink& Window::state() const {
    if (!state_) {
        core::fail(ErrorKind::misuse, "this window was moved from");
    }
    return *state_;
}

void Window::present() {
    state().keep_pace();
    if (state().handle_input(0s)) {
        state().present();
    }
}

Mapping Window::next_frame(Stream stream) {
    return state().next_frame(stream);
}

bool Window::due() const {
    return state_ && state_->is_due();
}

void Window::wait() {
    present();
    // Input ends the sleep at once; its end is for changes that other threads make.
    while (state().handle_input(state().frame_period())) {
        state().take_updates(view::FrameSource::Updates::all);
        if (state().is_outdated()) {
            present();
        }
    }
}

bool Window::is_open() const {
    return state_ && state_->is_open();
}

void Window::close() {
    if (state_) {
        state_->close();
    }
}

void Window::set_vsync(bool enabled) {
    state().set_vsync(enabled);
}

Size Window::size() const {
    return state().size();
}

Route Window::route() const {
    if (!state().route()) {
        core::fail(ErrorKind::misuse, "no frame has been presented yet");
    }
    return *state().route();
}

gl::Context Window::context() const {
    return state().context();
}

void Figure::show() {
    Window(*this).wait();
}

}  // namespace lightwell
