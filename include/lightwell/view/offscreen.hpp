#pragma once

#include <memory>

#include <lightwell/gl/context.hpp>
#include <lightwell/share/route.hpp>
#include <lightwell/view/figure.hpp>

namespace lightwell {

namespace view {
class OffscreenSink;
}

/// Shows a figure as a `Window` does, but in a framebuffer of a headless EGL context.
class Offscreen {
public:
    /// The context is on the GPU that holds the figure's data, where EGL offers that.
    /// Throws `unavailable`, with the reason, where there is no EGL.
    explicit Offscreen(const Figure& figure);
    ~Offscreen();
    Offscreen(Offscreen&& other) noexcept;
    Offscreen& operator=(Offscreen&& other) noexcept;

    /// Draws the figure as it is now, at its size. It does not wait.
    void present();

    /// Reads the framebuffer back: uint8 of shape (H, W, 4) on the host, row 0 at the top.
    /// It waits, and is counted. Throws `misuse` before the first frame.
    [[nodiscard]] Array read() const;

    /// How the last frame reached OpenGL. Throws `misuse` before the first.
    [[nodiscard]] Route route() const;
    [[nodiscard]] gl::Context context() const;

private:
    [[nodiscard]] view::OffscreenSink& state() const;

    std::unique_ptr<view::OffscreenSink> state_;
};

}  // namespace lightwell
