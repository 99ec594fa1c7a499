#pragma once

#include <optional>

#include "view/frame/sink.hpp"
#include "view/opengl/blitter.hpp"
#include "view/opengl/gl_frames.hpp"

namespace lightwell::view {

/// What is behind an `Offscreen`, and a headless `Viewer`.
class OffscreenSink final : public Sink {
public:
    OffscreenSink(const Figure& figure, FrameSource::Pause pause);

    bool handle_input(std::chrono::duration<double> patience) override;
    void present() override;
    [[nodiscard]] plot::Clock::duration frame_period() const override;
    [[nodiscard]] core::Seconds delivery_cost() const override { return handoff_cost; }
    [[nodiscard]] std::optional<Array> read_back() const override { return read(); }

    [[nodiscard]] Array read() const;
    [[nodiscard]] Route route() const { return frames_->route(); }
    [[nodiscard]] const gl::Context& context() const { return context_; }

private:
    /// The framebuffer must be bound.
    void resize(Size size);

    gl::Context context_;
    gl::Object framebuffer_;
    gl::Object color_;
    std::optional<GlFrames> frames_;
    std::optional<Blitter> blitter_;
    Size size_;
    bool is_live_;
};

}  // namespace lightwell::view
