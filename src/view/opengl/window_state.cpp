#include "view/opengl/window_state.hpp"

#include "core/errors.hpp"
#include "view/listing/name.hpp"

namespace lightwell::view {

using namespace std::chrono_literals;

WindowState::WindowState(const Figure& figure, const WindowOptions& options)
    : sink_(std::in_place, figure, options.vsync, fullscreen_switch(options.fullscreen)),
      screen_(&sink_->window()),
      listing_(std::in_place, figure, choose_name(figure, ""), sink_->address()) {}

WindowState::WindowState(Size size, const PixelWindowOptions& options) {
    if (size.width < 1 || size.height < 1) {
        core::fail(ErrorKind::invalid_argument,
                   "a window's width and height must be at least 1, not {}x{}", size.width,
                   size.height);
    }
    if (options.dtype != DType::uint8 && options.dtype != DType::float16) {
        core::fail(ErrorKind::invalid_argument, "a window's frames are uint8 or float16, not {}",
                   to_string(options.dtype));
    }
    if (options.headless) {
        headless_.emplace(size, options);
    } else {
        screen_ = &plain_.emplace(size, options);
    }
}

bool WindowState::handle_input(std::chrono::duration<double> patience) {
    if (sink_) {
        const bool is_open = sink_->handle_input(patience);
        if (is_open && listing_) {
            listing_->tend(sink_->source());
        } else {
            listing_.reset();
        }
        return is_open;
    }
    return plain_->handle_input(patience, [&](const InputEvent& event) {
        return input.handle(event, plain_->area(), plain_->size());
    });
}

void WindowState::present() {
    if (headless_) {
        return headless_->present();
    }
    screen_->keep_pace();
    if (handle_input(0s)) {
        sink_ ? sink_->present() : plain_->present();
    }
}

void WindowState::wait() {
    if (headless_) {
        core::fail(ErrorKind::misuse, "nobody can close a headless window, so it cannot wait");
    }
    present();
    // Input ends the sleep at once; its end is for changes that other threads make.
    while (handle_input(screen_->frame_period())) {
        if (sink_) {
            sink_->take_updates(FrameSource::Updates::all);
        }
        if (sink_ ? sink_->is_outdated() : plain_->is_damaged()) {
            present();
        }
    }
}

void WindowState::close() {
    listing_.reset();
    sink_ ? sink_->close() : with_window([](auto& window) { window.close(); });
}

void WindowState::require_no_figure(std::string_view function) const {
    if (sink_) {
        core::fail(ErrorKind::misuse, "this window shows a figure, so call the figure's {}",
                   function);
    }
}

}  // namespace lightwell::view
