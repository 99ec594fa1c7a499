#pragma once

#include <optional>

#include "view/opengl/blitter.hpp"
#include "view/opengl/gl_frames.hpp"

namespace lightwell::view {

/// Shows frames in a framebuffer of a headless EGL context.
class HeadlessWindow {
public:
    /// For a figure on that device. It has no size until `resize`.
    explicit HeadlessWindow(Device device);
    HeadlessWindow(Size size, const PixelWindowOptions& options);

    // For these two, it must be open and its context current.
    void resize(Size size);
    [[nodiscard]] Target& target() { return open_->frames; }

    /// It must be open.
    Mapping next_frame(Stream stream);
    /// Draws the latest frame, if there is a new one.
    void present();
    [[nodiscard]] Array read() const;
    void close();

    [[nodiscard]] bool is_open() const { return open_.has_value(); }
    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] Route route() const { return presented(route_); }
    [[nodiscard]] const gl::Context& context() const { return context_; }

private:
    /// All that goes when it closes.
    struct Open {
        template <class... FrameOptions>
        explicit Open(const gl::Context& context, const FrameOptions&... options)
            : framebuffer(context, gl::ObjectKind::framebuffer),
              color(context, gl::ObjectKind::renderbuffer),
              frames(context, options...),
              blitter(context) {}

        gl::Object framebuffer;
        gl::Object color;
        GlFrames frames;
        Blitter blitter;
    };

    gl::Context context_;
    std::optional<Open> open_;
    Size size_;
    Route route_ = Route::undecided;
};

}  // namespace lightwell::view
