#pragma once

#include <chrono>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <lightwell/gl/context.hpp>
#include <lightwell/plot/size.hpp>

#include "view/input/input_event.hpp"

struct GLFWwindow;

namespace lightwell::view {

struct Glfw;

/// A GLFW window with its GL context.
class NativeWindow {
public:
    /// The size is in units of layout, and goes through `fit_to_screen`.
    NativeWindow(std::int64_t width, std::int64_t height, bool keeps_shape);
    ~NativeWindow();
    NativeWindow(const NativeWindow&) = delete;
    NativeWindow& operator=(const NativeWindow&) = delete;

    /// Collects input; if there is none, it waits so long for some.
    void poll(std::chrono::duration<double> patience);
    [[nodiscard]] std::optional<InputEvent> next_input();

    [[nodiscard]] bool should_close() const;
    /// Why the window is no more, as far as the calls so far have shown; null while it is there.
    [[nodiscard]] const char* loss() const;
    /// Asks the display, so that `loss` is up to date. A driver may be the first to notice one.
    void check_for_loss() const;
    /// Whether the picture must be drawn again, since this was last asked.
    [[nodiscard]] bool take_damage() { return std::exchange(damaged_, false); }

    [[nodiscard]] const gl::Context& context() const { return *context_; }
    [[nodiscard]] Size framebuffer_size() const;
    [[nodiscard]] double scale() const;
    [[nodiscard]] int refresh_rate() const;
    void set_title(const std::string& title);

    /// With no monitor to fill, it warns and stays as it is.
    void set_fullscreen(bool enabled);
    [[nodiscard]] bool is_fullscreen() const { return windowed_place_.has_value(); }

    /// Whether a swap may wait for the screen. On Wayland that wait lasts for as long as the window
    /// is hidden, and frames do not tear without it. A minimised window has no screen to wait for.
    [[nodiscard]] bool can_wait_for_screen() const;
    /// The context must be current.
    void swap(bool vsync);

private:
    void create(std::int64_t width, std::int64_t height, bool keeps_shape);
    void listen();
    void destroy() noexcept;
    [[nodiscard]] plot::Point in_frame(double x, double y) const;
    [[nodiscard]] plot::Point cursor() const;
    /// Adds the modifiers, and the pointer's position unless it is outside.
    void push(InputEvent event);

    std::shared_ptr<const Glfw> lease_;
    const Glfw& glfw_;
    GLFWwindow* window_ = nullptr;
    std::deque<InputEvent> inputs_;
    Modifiers modifiers_;
    int buttons_held_ = 0;
    bool pointer_has_left_ = false;
    std::optional<gl::Context> context_;
    std::optional<plot::Point> cursor_;
    std::optional<bool> vsync_;
    std::string title_;
    std::optional<plot::Rect> windowed_place_;  ///< To go back to, while it fills the screen.
    bool is_minimised_ = false;
    bool damaged_ = true;
    std::chrono::steady_clock::time_point next_check_;
};

}  // namespace lightwell::view
