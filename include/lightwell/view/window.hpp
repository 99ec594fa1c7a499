#pragma once

#include <memory>
#include <optional>
#include <string>

#include <lightwell/gl/context.hpp>
#include <lightwell/share/mapping.hpp>
#include <lightwell/share/route.hpp>
#include <lightwell/view/figure.hpp>

namespace lightwell {

namespace view {
class WindowState;
}

struct WindowOptions {
    bool vsync = true;
    bool fullscreen = false;
};

/// For a window that has no figure, and shows only pixels of your own.
struct PixelWindowOptions {
    std::string title{};
    bool vsync = true;
    bool fullscreen = false;
    /// Draws into a framebuffer of a headless EGL context. It then has no input and keeps no pace.
    bool headless = false;
    /// Of a frame's four channels: uint8, or float16 from 0 to 1.
    DType dtype = DType::uint8;
    /// Frames take the window's size in the screen's own pixels, and change with it. Otherwise
    /// they keep the size that you give, and are scaled to fit the window.
    bool resize_frames = false;
    /// Where your kernels run, which tells a default stream's GPU. If empty, any stream will do.
    std::optional<Device> device{};
};

/// Shows a figure on the screen, with pan, zoom and more; H lists the controls. Or it shows pixels
/// that you draw. Your loop drives it, from one thread at a time. A `Viewer` drives one for you.
class Window {
public:
    /// Opens at the figure's size. Throws `unavailable`, with the reason, where there is no
    /// display, no GLFW or no OpenGL 3.3.
    explicit Window(const Figure& figure, const WindowOptions& options = {});

    /// Opens a window for `next_frame`, which is black until then. It throws as the other does,
    /// and `invalid_argument` or `too_large` for frames that it cannot show.
    explicit Window(Size size, const PixelWindowOptions& options = {});

    ~Window();
    Window(Window&& other) noexcept;
    Window& operator=(Window&& other) noexcept;

    /// Handles input, then draws the figure as it is now, or your latest frame. With vsync it keeps
    /// the screen's pace. Throws what a handler throws. Does nothing once the window is closed.
    void present();

    /// Maps the next frame, for your own kernel to fill: RGBA of `size()`, row 0 at the top. Let
    /// the mapping go, then `present()`. From then on the window shows your frames, not the figure.
    /// A mapping that an exception destroys is not shown. Throws `misuse` once the window is
    /// closed, and while the stream is captured into a graph.
    Mapping next_frame(Stream stream);

    /// Whether the screen can show a new frame yet. A loop much faster than the screen presents
    /// only when this is true.
    [[nodiscard]] bool due() const;

    /// Returns when the user closes the window. It draws only when input changes the picture.
    /// Throws `misuse` for a headless window, which has no user.
    void wait();

    [[nodiscard]] bool is_open() const;
    void close();

    void set_vsync(bool enabled);

    /// Fills the screen that the window is on, or goes back, as F11 does. A headless or closed
    /// window stays as it is.
    void set_fullscreen(bool enabled);
    [[nodiscard]] bool is_fullscreen() const;

    // These are for a window without a figure. One with a figure has the figure's title and
    // handlers, and throws `misuse`.

    /// It shows from the next `present`.
    void set_title(std::string title);
    /// Each handler replaces the last, and runs within `present` or `wait`. Its cursor is in the
    /// frame's pixels from the top left corner, with the frame as panel (0, 0).
    void on_key(KeyHandler handler);
    void on_key_release(KeyHandler handler);
    /// A click or a turn of the wheel beside the frame is left out.
    void on_mouse(MouseHandler handler);

    /// The frame that a headless window last presented: (H, W, 4) of its `dtype` on the host. It
    /// waits, and is counted. Throws `misuse` before the first, once closed, and on a screen.
    [[nodiscard]] Array read() const;

    /// Of its frames. Where they follow the window, that is in the screen's own pixels, as of the
    /// last `present` or `next_frame`.
    [[nodiscard]] Size size() const;
    /// How the last frame reached OpenGL. Throws `misuse` before the first.
    [[nodiscard]] Route route() const;
    [[nodiscard]] gl::Context context() const;

private:
    [[nodiscard]] view::WindowState& state() const;

    std::unique_ptr<view::WindowState> state_;
};

}  // namespace lightwell
