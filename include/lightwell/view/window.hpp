#pragma once

#include <memory>

#include <lightwell/gl/context.hpp>
#include <lightwell/share/mapping.hpp>
#include <lightwell/share/route.hpp>
#include <lightwell/view/figure.hpp>

namespace lightwell {

namespace view {
class WindowSink;
}

struct WindowOptions {
    bool vsync = true;
};

/// Shows a figure on the screen, with pan, zoom and more; H lists the controls. Your loop drives
/// it, from one thread at a time. A `Viewer` drives one for you.
class Window {
public:
    /// Opens at the figure's size. Throws `unavailable`, with the reason, where there is no
    /// display, no GLFW or no OpenGL 3.3.
    explicit Window(const Figure& figure, const WindowOptions& options = {});
    ~Window();
    Window(Window&& other) noexcept;
    Window& operator=(Window&& other) noexcept;

    /// Handles input, then draws the figure as it is now. With vsync it keeps the screen's pace.
    /// Does nothing once the window is closed.
    void present();

    /// Maps the next frame, for your own kernel to fill: RGBA8 of `size()`, row 0 at the top. Let
    /// the mapping go, then `present()`. From then on the window shows your frames, not the figure.
    Mapping next_frame(Stream stream);

    /// Whether the screen can show a new frame yet. A loop much faster than the screen presents
    /// only when this is true.
    [[nodiscard]] bool due() const;

    /// Returns when the user closes the window. It draws only when input changes the picture.
    void wait();

    [[nodiscard]] bool is_open() const;
    void close();

    void set_vsync(bool enabled);

    /// In the screen's own pixels, as of the last `present` or `next_frame`.
    [[nodiscard]] Size size() const;
    /// How the last frame reached OpenGL. Throws `misuse` before the first.
    [[nodiscard]] Route route() const;
    [[nodiscard]] gl::Context context() const;

private:
    [[nodiscard]] view::WindowSink& state() const;

    std::unique_ptr<view::WindowSink> state_;
};

}  // namespace lightwell
