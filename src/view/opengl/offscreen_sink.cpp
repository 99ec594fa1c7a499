#include "view/opengl/offscreen_sink.hpp"

#include <algorithm>
#include <thread>

#include "core/counting.hpp"
#include "core/trace.hpp"
#include "gl/guards.hpp"

namespace lightwell::view {

OffscreenSink::OffscreenSink(const Figure& figure, FrameSource::Pause pause)
    : Sink(figure, pause),
      context_(gl::Context::headless(figure.device())),
      is_live_(pause == FrameSource::Pause::honoured) {
    const gl::CurrentScope scope(context_);
    frames_.emplace(context_);
    blitter_.emplace(context_);
    framebuffer_ = gl::Object(context_, gl::ObjectKind::framebuffer);
    color_ = gl::Object(context_, gl::ObjectKind::renderbuffer);
}

bool OffscreenSink::handle_input(std::chrono::duration<double> patience) {
    std::this_thread::sleep_for(patience);
    return true;
}

plot::Clock::duration OffscreenSink::frame_period() const {
    return std::chrono::milliseconds(1);
}

void OffscreenSink::resize(Size size) {
    blitter_->check_size(size);
    size_ = {};
    const gl::ErrorScope errors;
    const gl::Bound bound(GL_RENDERBUFFER, color_.name());
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, size.width, size.height);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              color_.name());
    errors.check("allocate a framebuffer");
    core::count_allocation();
    size_ = size;
}

void OffscreenSink::present() {
    const core::TraceRange trace("present");
    const gl::CurrentScope scope(context_);
    const gl::Bound bound(GL_DRAW_FRAMEBUFFER, framebuffer_.name());
    {
        FrameSource::Frame frame = source_.next_frame();
        if (frame.size() != size_) {
            resize(frame.size());
        }
        frame.draw(size_, {.marks_flaws = is_live_}, *frames_);
    }
    blitter_->blit(frames_->take(), size_);
}

Array OffscreenSink::read() const {
    (void)route();
    const auto [width, height] = size_;
    Array frame(DType::uint8, {height, width, 4});
    const gl::CurrentScope scope(context_);
    const gl::ErrorScope errors;
    const gl::Bound bound(GL_READ_FRAMEBUFFER, framebuffer_.name());
    const gl::PixelStore store(gl::PixelDirection::pack, 0);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, frame.data());
    errors.check("read the framebuffer");
    core::count_host_wait();
    core::count_host_bytes(frame.size_in_bytes());

    // OpenGL's row 0 is at the bottom.
    auto* pixels = static_cast<plot::Pixel*>(frame.data());
    for (std::int64_t top = 0, bottom = height - 1; top < bottom; ++top, --bottom) {
        std::swap_ranges(pixels + top * width, pixels + (top + 1) * width, pixels + bottom * width);
    }
    return frame;
}

}  // namespace lightwell::view
