#pragma once

#include <optional>

#include "view/frame/sink.hpp"
#include "view/input/interaction.hpp"
#include "view/opengl/screen_window.hpp"

namespace lightwell::view {

/// A figure on the screen, with its controls: behind a `Window`, and a `Viewer` that has one.
class WindowSink final : public Sink {
public:
    WindowSink(const Figure& figure, bool vsync, FullscreenSwitch fullscreen);

    bool handle_input(std::chrono::duration<double> patience) override;
    [[nodiscard]] bool is_outdated() const override;
    void present() override;
    [[nodiscard]] plot::Clock::duration frame_period() const override {
        return window_.frame_period();
    }
    [[nodiscard]] core::Seconds delivery_cost() const override { return handoff_cost; }
    [[nodiscard]] bool is_urgent() const override {
        return window_.is_damaged() || (interaction_ && interaction_->overlay().is_outdated());
    }
    void report(const Status& status) override { window_.show_trouble(status.trouble); }

    void close();

    [[nodiscard]] ScreenWindow& window() { return window_; }

private:
    [[nodiscard]] Response respond(const InputEvent& event);
    void end_with_window();

    ScreenWindow window_;
    std::optional<Interaction> interaction_;
};

}  // namespace lightwell::view
