#pragma once

#include <optional>
#include <string_view>

#include "view/input/pixel_input.hpp"
#include "view/listing/listing.hpp"
#include "view/opengl/headless_window.hpp"
#include "view/opengl/window_sink.hpp"

namespace lightwell::view {

/// What is behind a `Window`: a figure on the screen, or the user's pixels on it or off it.
class WindowState {
public:
    WindowState(const Figure& figure, const WindowOptions& options);
    WindowState(Size size, const PixelWindowOptions& options);

    void present();
    void wait();
    void close();

    /// Null if it is headless.
    [[nodiscard]] ScreenWindow* screen() { return screen_; }
    /// Null unless it is.
    [[nodiscard]] HeadlessWindow* headless() { return headless_ ? &*headless_ : nullptr; }

    /// Calls `action` with whichever of those it has.
    template <class Action>
    auto with_window(const Action& action) {
        return screen_ != nullptr ? action(*screen_) : action(*headless_);
    }

    /// Throws `misuse` if it has a figure, which has that function instead.
    void require_no_figure(std::string_view function) const;

    PixelInput input;

private:
    bool handle_input(std::chrono::duration<double> patience);

    // Just one of these three is there.
    std::optional<WindowSink> sink_;
    std::optional<ScreenWindow> plain_;
    std::optional<HeadlessWindow> headless_;
    ScreenWindow* screen_ = nullptr;
    std::optional<Listing> listing_;  ///< While a figure is on show.
};

}  // namespace lightwell::view
