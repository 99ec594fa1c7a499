#pragma once

#include <optional>

#include "view/frame/sink.hpp"
#include "view/opengl/headless_window.hpp"

namespace lightwell::view {

/// What is behind an `Offscreen`, and a headless `Viewer`.
class OffscreenSink final : public Sink {
public:
    OffscreenSink(const Figure& figure, FrameSource::Pause pause);

    bool handle_input(std::chrono::duration<double> patience) override;
    void present() override;
    [[nodiscard]] plot::Clock::duration frame_period() const override;
    [[nodiscard]] core::Seconds delivery_cost() const override { return handoff_cost; }
    [[nodiscard]] std::optional<Array> read_back() const override { return window_.read(); }

    [[nodiscard]] const HeadlessWindow& window() const { return window_; }

private:
    HeadlessWindow window_;
    bool is_live_;
};

}  // namespace lightwell::view
