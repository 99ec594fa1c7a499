#pragma once

#include <optional>
#include <string>
#include <utility>

#include <lightwell/gl/context.hpp>
#include <lightwell/plot/size.hpp>

#include "view/navigator.hpp"

struct GLFWwindow;

namespace lightwell::view {

struct Glfw;

/// A GLFW window with its GL context. It passes input to a `Navigator`, in the frame's pixels.
class NativeWindow {
public:
    /// `size` is in units of layout, and shrinks to fit the screen.
    NativeWindow(std::int64_t width, std::int64_t height, Navigator& navigator);
    ~NativeWindow();
    NativeWindow(const NativeWindow&) = delete;
    NativeWindow& operator=(const NativeWindow&) = delete;

    /// Throws `misuse` unless this is the thread that has the windows.
    static void require_thread();

    /// These handle the events of every window.
    void poll_events() const;
    void wait_for_events() const;

    [[nodiscard]] bool should_close() const;
    /// Whether the picture must be drawn again, since this was last asked.
    [[nodiscard]] bool take_damage() { return std::exchange(damaged_, false); }

    [[nodiscard]] const gl::Context& context() const { return *context_; }
    [[nodiscard]] Size framebuffer_size() const;
    [[nodiscard]] double scale() const;
    [[nodiscard]] int refresh_rate() const;
    void set_title(const std::string& title);

    /// The context must be current.
    void swap(bool vsync);

private:
    void create(std::int64_t width, std::int64_t height);
    void listen();
    void destroy() noexcept;
    [[nodiscard]] plot::Point in_frame(double x, double y) const;
    [[nodiscard]] plot::Point cursor() const;

    const Glfw& glfw_;
    Navigator& navigator_;
    GLFWwindow* window_ = nullptr;
    std::optional<gl::Context> context_;
    std::optional<plot::Point> cursor_;
    std::optional<bool> vsync_;
    std::string title_;
    bool damaged_ = true;
};

}  // namespace lightwell::view
