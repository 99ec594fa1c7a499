#include "view/opengl/window_sink.hpp"

#include <utility>

#include "core/errors.hpp"
#include "core/trace.hpp"
#include "view/figure/view_thread.hpp"
#include "view/frame/screenshot.hpp"
#include "view/opengl/display_guard.hpp"

namespace lightwell::view {

namespace {

Dims first_size(const Figure& figure) {
    FrameSource source(figure, FrameSource::Pause::ignored, FrameSource::Streams::users);
    return source.next_frame().natural_size();
}

}  // namespace

WindowSink::Open::Open(FigureState& figure, const Dims& size)
    : native(size[0], size[1]), interaction(figure) {
    const gl::CurrentScope scope(native.context());
    frames.emplace(native.context());
    blitter.emplace(native.context());
}

WindowSink::WindowSink(const Figure& figure, const WindowOptions& options)
    : Sink(figure, FrameSource::Pause::honoured),
      open_(std::in_place, FigureAccess::state(figure), first_size(figure)),
      context_(open_->native.context()),
      period_(plot::Clock::duration(std::chrono::seconds(1)) / open_->native.refresh_rate()),
      size_(open_->native.framebuffer_size()),
      vsync_(options.vsync) {}

WindowSink::~WindowSink() {
    const ViewThread::OnDisplay on_display;
    open_.reset();
}

bool WindowSink::handle_input(std::chrono::duration<double> patience) {
    // A handler may present or close this window, while the input is still being gone through.
    if (!open_ || std::exchange(is_handling_input_, true)) {
        return is_open();
    }
    ViewThread::OnDisplay on_display;
    try {
        open_->native.poll(patience);
        is_damaged_ |= open_->native.take_damage();
        wants_to_close_ |= open_->native.should_close();
        if (const char* loss = open_->native.loss(); loss != nullptr) {
            core::warn(fmt::format("a window has closed, as {}; the program goes on", loss));
            wants_to_close_ = true;
        }
        while (const auto event = wants_to_close_ ? std::nullopt : open_->native.next_input()) {
            on_display.use_figure([&] { respond(open_->interaction.handle(*event)); });
        }
    } catch (...) {
        is_handling_input_ = false;
        throw;
    }
    is_handling_input_ = false;
    if (wants_to_close_) {
        close();
    }
    return is_open();
}

void WindowSink::respond(Response response) {
    is_damaged_ |= response != Response::nothing;
    wants_to_close_ |= response == Response::close;
    if (response == Response::screenshot && !shows_users_pixels_) {
        open_->interaction.overlay().notify(save_screenshot(source_, size_, frame_options()));
    }
}

void WindowSink::close() {
    wants_to_close_ = true;
    if (!is_handling_input_) {
        open_.reset();
    }
}

bool WindowSink::is_outdated() const {
    return is_damaged_ || source_.is_outdated() ||
           (open_ && open_->interaction.overlay().is_outdated());
}

plot::FrameOptions WindowSink::frame_options() const {
    return {.scale = open_->native.scale(), .opaque = true, .marks_flaws = true};
}

bool WindowSink::update_size() {
    const Size now = open_->native.framebuffer_size();
    if (open_->native.loss() == nullptr && now.width > 0 && now.height > 0) {
        size_ = open_->blitter->nearest_size(now);
        return true;
    }
    return false;
}

void WindowSink::show_title() {
    open_->native.set_title(
        trouble_.empty() ? title_
                         : fmt::format("{} ({})", title_.empty() ? "Lightwell" : title_, trouble_));
}

void WindowSink::report(const Status& status) {
    if (open_ && std::exchange(trouble_, status.trouble) != status.trouble) {
        const DisplayGuard::Calls calls;
        const ViewThread::OnDisplay on_display;
        show_title();
    }
}

void WindowSink::keep_pace() {
    if (open_ && vsync_ && !open_->native.can_wait_for_screen()) {
        pacer_.wait();
        paced_at_ = plot::Clock::now();
    }
}

void WindowSink::present() {
    const core::TraceRange trace("present");
    const DisplayGuard::Calls calls;
    try {
        draw_and_swap();
    } catch (const Error&) {
        // Input comes next, and tells of the loss.
        if (open_->native.loss() == nullptr) {
            throw;
        }
    }
    // Frames that come out of turn, as without vsync, must not put off later ones without end.
    pacer_.count_frame(pacer_.is_due() ? period_ : plot::Clock::duration(),
                       std::exchange(paced_at_, std::nullopt).value_or(plot::Clock::now()));
}

void WindowSink::draw_and_swap() {
    ViewThread::OnDisplay on_display;
    const bool has_pixels = update_size();
    plot::FrameOptions options = frame_options();
    options.overlay = &open_->interaction.overlay();
    const gl::CurrentScope scope(context_);
    on_display.use_figure([&] {
        FrameSource::Frame frame = source_.next_frame();
        is_damaged_ = false;
        title_ = frame.title();
        if (has_pixels && !shows_users_pixels_) {
            frame.draw(size_, options, *open_->frames);
        }
    });
    show_title();
    if (has_pixels) {
        if (const RingFrame frame = open_->frames->take()) {
            open_->blitter->blit(frame, size_);
            route_ = open_->frames->route();
        }
        open_->native.swap(vsync_ && open_->native.can_wait_for_screen());
    }
}

Mapping WindowSink::next_frame(Stream stream) {
    if (!open_) {
        core::fail(ErrorKind::misuse, "the window is closed, so it has no next frame");
    }
    update_size();
    const gl::CurrentScope scope(context_);
    Mapping mapping = open_->frames->acquire(stream, size_);
    shows_users_pixels_ = true;
    return mapping;
}

}  // namespace lightwell::view
