#pragma once

#include <optional>

#include <lightwell/view/window.hpp>

#include "view/frame/pacing.hpp"
#include "view/frame/sink.hpp"
#include "view/input/interaction.hpp"
#include "view/opengl/blitter.hpp"
#include "view/opengl/gl_frames.hpp"
#include "view/opengl/native_window.hpp"

namespace lightwell::view {

/// What is behind a `Window`, and a `Viewer` that has one.
class WindowSink final : public Sink {
public:
    WindowSink(const Figure& figure, const WindowOptions& options);
    ~WindowSink() override;
    WindowSink(const WindowSink&) = delete;
    WindowSink& operator=(const WindowSink&) = delete;

    bool handle_input(std::chrono::duration<double> patience) override;
    [[nodiscard]] bool is_outdated() const override;
    void present() override;
    [[nodiscard]] plot::Clock::duration frame_period() const override { return period_; }
    [[nodiscard]] core::Seconds delivery_cost() const override { return handoff_cost; }
    [[nodiscard]] bool is_urgent() const override { return is_damaged_; }
    /// A window that cannot draw says why in its title.
    void report(const Status& status) override;

    /// Keeps the screen's pace by the clock, where vsync is wanted and a swap cannot wait for it.
    /// A frame loop has a clock of its own.
    void keep_pace();
    Mapping next_frame(Stream stream);
    void close();
    void set_vsync(bool enabled) { vsync_ = enabled; }

    [[nodiscard]] bool is_open() const { return open_.has_value(); }
    [[nodiscard]] bool is_due() const { return is_open() && pacer_.is_due(); }
    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] std::optional<Route> route() const { return route_; }
    [[nodiscard]] const gl::Context& context() const { return context_; }

private:
    /// All that goes when the window closes.
    struct Open {
        Open(FigureState& figure, const Dims& size);

        NativeWindow native;
        Interaction interaction;
        std::optional<GlFrames> frames;
        std::optional<Blitter> blitter;
    };

    [[nodiscard]] plot::FrameOptions frame_options() const;
    /// Returns false for a minimised window, which has no pixels.
    bool update_size();
    void show_title();
    void draw_and_swap();
    void respond(Response response);

    std::optional<Open> open_;
    gl::Context context_;
    plot::Clock::duration period_;
    Size size_;
    bool vsync_;
    Pacer pacer_;
    std::optional<plot::Clock::time_point> paced_at_;  ///< When `keep_pace` let this frame begin.
    std::optional<Route> route_;
    std::string title_;
    std::string trouble_;
    bool is_damaged_ = true;
    bool shows_users_pixels_ = false;
    bool is_handling_input_ = false;
    bool wants_to_close_ = false;
};

}  // namespace lightwell::view
