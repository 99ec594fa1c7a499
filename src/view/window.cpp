#include <lightwell/view/window.hpp>

#include <chrono>

#include "core/errors.hpp"
#include "core/trace.hpp"
#include "view/blitter.hpp"
#include "view/figure_state.hpp"
#include "view/frame_feed.hpp"
#include "view/native_window.hpp"

namespace lightwell {
namespace view {

class WindowState {
public:
    using Clock = std::chrono::steady_clock;

    WindowState(const Figure& shown, const WindowOptions& options)
        : figure(shown), navigator(scene()), vsync(options.vsync) {
        const Dims wanted = scene().natural_size();
        native.emplace(wanted[0], wanted[1], navigator);
        context = native->context();
        size = native->framebuffer_size();
        period = Clock::duration(std::chrono::seconds(1)) / native->refresh_rate();
        const gl::CurrentScope scope(*context);
        feed.emplace(*context);
        blitter.emplace(*context);
    }

    [[nodiscard]] plot::Scene& scene() const { return FigureAccess::scene(figure); }

    /// Returns whether it is still open.
    bool handle_events(bool wait) {
        if (native) {
            NativeWindow::require_thread();
            wait ? native->wait_for_events() : native->poll_events();
            if (native->should_close()) {
                close();
            }
        }
        return native.has_value();
    }

    /// Returns false for a minimised window, which has no pixels.
    bool update_size() {
        const Size now = native->framebuffer_size();
        if (now.width > 0 && now.height > 0) {
            blitter->check_size(now);
            size = now;
        }
        return now == size;
    }

    void draw() {
        const core::TraceRange trace("present");
        (void)native->take_damage();
        const auto lock = scene().lock();
        native->set_title(scene().options().title);
        if (update_size()) {
            const gl::CurrentScope scope(*context);
            if (!shows_users_pixels) {
                feed->draw(scene(), size, {.scale = native->scale(), .opaque = true});
            }
            if (const RingFrame frame = feed->take()) {
                blitter->blit(frame, size);
                route = feed->route();
            }
            native->swap(vsync);
        }
        next_frame = std::max(next_frame + period, Clock::now() + period / 2);
    }

    void close() {
        blitter.reset();
        feed.reset();
        native.reset();
    }

    Figure figure;
    Navigator navigator;
    std::optional<NativeWindow> native;
    std::optional<gl::Context> context;
    std::optional<FrameFeed> feed;
    std::optional<Blitter> blitter;
    std::optional<Route> route;
    bool vsync;
    bool shows_users_pixels = false;
    Size size;
    Clock::duration period{};
    Clock::time_point next_frame;
};

}  // namespace view

Window::Window(const Figure& figure, const WindowOptions& options)
    : state_(std::make_unique<view::WindowState>(figure, options)) {}

Window::~Window() = default;
Window::Window(Window&& other) noexcept = default;
Window& Window::operator=(Window&& other) noexcept = default;

view::WindowState& Window::state() const {
    if (!state_) {
        core::fail(ErrorKind::misuse, "this window was moved from");
    }
    return *state_;
}

void Window::present() {
    if (state().handle_events(false)) {
        state().draw();
    }
}

Mapping Window::next_frame(Stream stream) {
    view::WindowState& self = state();
    if (!is_open()) {
        core::fail(ErrorKind::misuse, "the window is closed, so it has no next frame");
    }
    view::NativeWindow::require_thread();
    self.update_size();
    const gl::CurrentScope scope(*self.context);
    Mapping mapping = self.feed->acquire(stream, self.size);
    self.shows_users_pixels = true;
    return mapping;
}

bool Window::due() const {
    return is_open() && view::WindowState::Clock::now() >= state().next_frame;
}

void Window::wait() {
    present();
    // Drawing reads events too, so damage is checked before each sleep.
    while (is_open()) {
        if (state().native->take_damage()) {
            present();
        } else {
            state().handle_events(true);
        }
    }
}

bool Window::is_open() const {
    return state_ && state_->native;
}

void Window::close() {
    if (is_open()) {
        view::NativeWindow::require_thread();
        state().close();
    }
}

void Window::set_vsync(bool enabled) {
    state().vsync = enabled;
}

Size Window::size() const {
    return state().size;
}

Route Window::route() const {
    if (!state().route) {
        core::fail(ErrorKind::misuse, "no frame has been presented yet");
    }
    return *state().route;
}

gl::Context Window::context() const {
    return *state().context;
}

}  // namespace lightwell
