#include "view/opengl/screen_window.hpp"

#include <epoxy/gl.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/errors.hpp"
#include "core/trace.hpp"
#include "view/figure/view_thread.hpp"
#include "view/opengl/display_guard.hpp"

namespace lightwell::view {

ScreenWindow::Open::Open(const Dims& size, bool keeps_shape, const PixelWindowOptions& options)
    : native(size[0], size[1], keeps_shape) {
    const gl::CurrentScope scope(native.context());
    frames.emplace(native.context(), options);
    blitter.emplace(native.context());
    glClearColor(0, 0, 0, 1);
}

ScreenWindow::ScreenWindow(const Dims& size, bool keeps_shape, const PixelWindowOptions& options,
                           FullscreenSwitch fullscreen)
    : open_(std::in_place, size, keeps_shape, options),
      context_(open_->native.context()),
      period_(plot::Clock::duration(std::chrono::seconds(1)) / open_->native.refresh_rate()),
      size_(open_->native.framebuffer_size()),
      vsync_(options.vsync),
      fullscreen_(std::move(fullscreen)),
      title_(options.title) {
    const DisplayGuard::Calls calls;
    show_title();
    follow_fullscreen_switch();
}

ScreenWindow::ScreenWindow(const Dims& size, bool vsync, FullscreenSwitch fullscreen)
    : ScreenWindow(size, false, {.vsync = vsync}, std::move(fullscreen)) {}

ScreenWindow::ScreenWindow(Size size, const PixelWindowOptions& options)
    : ScreenWindow({size.width, size.height}, true, options,
                   fullscreen_switch(options.fullscreen)) {
    if (!options.resize_frames) {
        open_->blitter->check_size(size);
        fixed_size_ = size;
    }
}

ScreenWindow::~ScreenWindow() {
    const ViewThread::OnDisplay on_display;
    open_.reset();
}

bool ScreenWindow::handle_input(std::chrono::duration<double> patience, const Respond& respond) {
    // A handler may present or close this window, while the input is still being gone through.
    if (!is_open()) {
        close();
    }
    if (!open_ || std::exchange(is_handling_input_, true)) {
        return is_open();
    }
    const auto finish = [&] {
        is_handling_input_ = false;
        if (wants_to_close_) {
            close();
        }
    };
    ViewThread::OnDisplay on_display;
    try {
        open_->native.poll(patience);
        is_damaged_ |= open_->native.take_damage();
        wants_to_close_ |= open_->native.should_close();
        notice_loss();
        while (const auto event = wants_to_close_ ? std::nullopt : open_->native.next_input()) {
            on_display.use_figure([&] { act_on(respond(*event)); });
        }
        follow_fullscreen_switch();
    } catch (...) {
        finish();
        throw;
    }
    finish();
    return is_open();
}

void ScreenWindow::notice_loss() {
    if (const char* loss = open_->native.loss(); loss != nullptr) {
        core::warn(fmt::format("a window has closed, as {}; the program goes on", loss));
        wants_to_close_ = true;
    }
}

void ScreenWindow::act_on(Response response) {
    is_damaged_ |= response != Response::nothing;
    if (response == Response::toggle_fullscreen ||
        (response == Response::back_out && *fullscreen_)) {
        *fullscreen_ = !*fullscreen_;
    } else {
        wants_to_close_ |= response == Response::close || response == Response::back_out;
    }
}

void ScreenWindow::set_fullscreen(bool enabled) {
    *fullscreen_ = enabled;
    follow_fullscreen_switch();
}

void ScreenWindow::follow_fullscreen_switch() {
    bool is_wanted = *fullscreen_;
    if (is_open() && is_wanted != open_->native.is_fullscreen()) {
        open_->native.set_fullscreen(is_wanted);
        // It may have failed, and another thread may have changed its mind meanwhile.
        fullscreen_->compare_exchange_strong(is_wanted, open_->native.is_fullscreen());
        is_damaged_ = true;
    }
}

void ScreenWindow::close() {
    wants_to_close_ = true;
    if (!is_handling_input_) {
        open_.reset();
    }
}

bool ScreenWindow::update_size() {
    const Size now = open_->native.framebuffer_size();
    if (open_->native.loss() == nullptr && now.width > 0 && now.height > 0) {
        size_ = open_->blitter->nearest_size(now);
        return true;
    }
    return false;
}

plot::Rect ScreenWindow::area() const {
    const Size frame = size();
    const double zoom = std::min(static_cast<double>(size_.width) / frame.width,
                                 static_cast<double>(size_.height) / frame.height);
    const auto zoomed = [&](int side) {
        return std::max(1, static_cast<int>(std::lround(side * zoom)));
    };
    const Size shown{zoomed(frame.width), zoomed(frame.height)};
    return {(size_.width - shown.width) / 2, (size_.height - shown.height) / 2, shown.width,
            shown.height};
}

void ScreenWindow::show_title() {
    open_->native.set_title(
        trouble_.empty() ? title_
                         : fmt::format("{} ({})", title_.empty() ? "Lightwell" : title_, trouble_));
}

void ScreenWindow::show_trouble(const std::string& trouble) {
    if (open_ && std::exchange(trouble_, trouble) != trouble) {
        const DisplayGuard::Calls calls;
        const ViewThread::OnDisplay on_display;
        show_title();
    }
}

void ScreenWindow::keep_pace() {
    if (open_ && vsync_ && !open_->native.can_wait_for_screen()) {
        pacer_.wait();
        paced_at_ = plot::Clock::now();
    }
}

void ScreenWindow::present(const Draw& draw) {
    const core::TraceRange trace("present");
    const DisplayGuard::Calls calls;
    try {
        draw_and_swap(draw);
    } catch (const Error&) {
        const ViewThread::OnDisplay on_display;
        open_->native.check_for_loss();
        // Input comes next, and tells of the loss.
        if (open_->native.loss() == nullptr) {
            throw;
        }
    }
    // Frames that come out of turn, as without vsync, must not put off later ones without end.
    pacer_.count_frame(pacer_.is_due() ? period_ : plot::Clock::duration(),
                       std::exchange(paced_at_, std::nullopt).value_or(plot::Clock::now()));
}

void ScreenWindow::draw_and_swap(const Draw& draw) {
    ViewThread::OnDisplay on_display;
    const bool has_pixels = update_size();
    const double density = scale();
    GlFrames& frames = *open_->frames;
    const gl::CurrentScope scope(context_);
    on_display.use_figure([&] {
        is_damaged_ = false;
        if (draw) {
            draw(has_pixels && !shows_users_pixels_ ? &frames : nullptr, density);
        }
    });
    show_title();
    if (!has_pixels) {
        return;
    }
    {
        const RingFrame frame = frames.take();
        if (!frame || area() != plot::Rect{0, 0, size_.width, size_.height}) {
            glClear(GL_COLOR_BUFFER_BIT);
        }
        if (frame) {
            open_->blitter->blit(frame, frames.dtype(), area(), size_);
            route_ = frames.route();
        }
    }
    open_->native.swap(vsync_ && open_->native.can_wait_for_screen());
}

Mapping ScreenWindow::next_frame(Stream stream) {
    const DisplayGuard::Calls calls;
    try {
        if (!fixed_size_) {
            update_size();
        }
        const gl::CurrentScope scope(context_);
        Mapping mapping = open_->frames->acquire(stream, size());
        shows_users_pixels_ = is_damaged_ = true;
        return mapping;
    } catch (const Error&) {
        open_->native.check_for_loss();
        notice_loss();
        throw;
    }
}

}  // namespace lightwell::view
