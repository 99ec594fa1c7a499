#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "view/frame/pacing.hpp"
#include "view/input/response.hpp"
#include "view/opengl/blitter.hpp"
#include "view/opengl/gl_frames.hpp"
#include "view/opengl/native_window.hpp"

namespace lightwell::view {

/// Whether a window is to fill the screen. Any thread may set it, and F11 flips it.
using FullscreenSwitch = std::shared_ptr<std::atomic<bool>>;

[[nodiscard]] inline FullscreenSwitch fullscreen_switch(bool is_on) {
    return std::make_shared<std::atomic<bool>>(is_on);
}

/// Shows frames in a window on the screen, at its pace, and passes on its input.
class ScreenWindow {
public:
    /// These two run outside `ViewThread::OnDisplay`, so they may use a figure.
    using Respond = std::function<Response(const InputEvent&)>;
    /// The target is null if the window is minimised, or shows the user's pixels.
    using Draw = std::function<void(Target* target, double scale)>;

    /// For a figure of that size, whose frames follow the window.
    ScreenWindow(const Dims& size, bool vsync, FullscreenSwitch fullscreen);
    ScreenWindow(Size size, const PixelWindowOptions& options);
    ~ScreenWindow();
    ScreenWindow(const ScreenWindow&) = delete;
    ScreenWindow& operator=(const ScreenWindow&) = delete;

    /// Acts on input, after waiting up to `patience` for some. Returns whether it is still open.
    bool handle_input(std::chrono::duration<double> patience, const Respond& respond);

    /// Keeps the screen's pace by the clock, where vsync is wanted and a swap cannot wait for it.
    /// A frame loop has a clock of its own.
    void keep_pace();

    // For these three, it must be open.
    /// Shows the latest frame, after `draw` has had its chance to make one.
    void present(const Draw& draw = {});
    Mapping next_frame(Stream stream);
    [[nodiscard]] double scale() const { return open_->native.scale(); }

    /// From a handler, the window itself goes once that has returned.
    void close();
    void set_vsync(bool enabled) { vsync_ = enabled; }
    void set_fullscreen(bool enabled);
    /// It shows from the next frame.
    void set_title(std::string title) { title_ = std::move(title); }
    /// Says in the title why it cannot draw; empty if it can.
    void show_trouble(const std::string& trouble);

    [[nodiscard]] bool is_open() const { return !wants_to_close_; }
    [[nodiscard]] bool is_gone() const { return !open_; }
    [[nodiscard]] bool is_fullscreen() const { return is_open() && *fullscreen_; }
    [[nodiscard]] bool is_due() const { return is_open() && pacer_.is_due(); }
    /// Whether the picture must be drawn again, though what it shows may be the same.
    [[nodiscard]] bool is_damaged() const { return is_damaged_; }
    [[nodiscard]] bool shows_users_pixels() const { return shows_users_pixels_; }
    [[nodiscard]] plot::Clock::duration frame_period() const { return period_; }
    /// Of its frames.
    [[nodiscard]] Size size() const { return fixed_size_.value_or(size_); }
    /// The part of the window that shows them.
    [[nodiscard]] plot::Rect area() const;
    [[nodiscard]] Route route() const { return presented(route_); }
    [[nodiscard]] const gl::Context& context() const { return context_; }

private:
    /// All that goes when the window closes.
    struct Open {
        Open(const Dims& size, bool keeps_shape, const PixelWindowOptions& options);

        NativeWindow native;
        std::optional<GlFrames> frames;
        std::optional<Blitter> blitter;
    };

    ScreenWindow(const Dims& size, bool keeps_shape, const PixelWindowOptions& options,
                 FullscreenSwitch fullscreen);

    /// Warns, and counts as closed, if the window or its display is no more.
    void notice_loss();
    void act_on(Response response);
    void follow_fullscreen_switch();
    /// Returns false for a minimised window, which has no pixels.
    bool update_size();
    void show_title();
    void draw_and_swap(const Draw& draw);

    std::optional<Open> open_;
    gl::Context context_;
    plot::Clock::duration period_;
    Size size_;                       ///< In the screen's own pixels.
    std::optional<Size> fixed_size_;  ///< Of frames that do not follow the window.
    bool vsync_;
    FullscreenSwitch fullscreen_;
    Pacer pacer_;
    std::optional<plot::Clock::time_point> paced_at_;  ///< When `keep_pace` let this frame begin.
    Route route_ = Route::undecided;
    std::string title_;
    std::string trouble_;
    bool is_damaged_ = true;
    bool shows_users_pixels_ = false;
    bool is_handling_input_ = false;
    bool wants_to_close_ = false;
};

}  // namespace lightwell::view
