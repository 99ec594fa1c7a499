#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

#include <lightwell/view/figure.hpp>

namespace lightwell {

namespace view {
class FrameLoop;
}

struct ViewerOptions {
    bool vsync = true;
    /// Draws into a framebuffer of a headless EGL context, 60 times a second at most.
    bool headless = false;
};

/// A live window on a thread of its own, which stays responsive whatever the program does.
/// While it is open, a layer's `update` never waits for it: the latest data wins, and the last
/// update always shows. Any thread may use it. Destroying it closes it.
class Viewer {
public:
    /// Returns once the window is open, or throws as `Window` or `Offscreen` does.
    explicit Viewer(const Figure& figure, const ViewerOptions& options = {});
    ~Viewer();
    Viewer(Viewer&& other) noexcept;
    Viewer& operator=(Viewer&& other) noexcept;

    /// Whether a new frame is wanted: the viewer is open and not paused, and the last
    /// `update` was for an earlier frame. It costs a reading of the clock.
    [[nodiscard]] bool due() const;

    [[nodiscard]] bool is_open() const;

    /// Waits until the viewer has closed, or at most `timeout`; returns whether it has closed.
    /// If a failure closed it, that was a warning then and is thrown here.
    bool wait(std::chrono::duration<double> timeout = std::chrono::duration<double>::max()) const;

    /// Waits until the figure as it is now has been presented, or at most `timeout`; returns
    /// whether it has. Throws as `wait` does.
    bool flush(std::chrono::duration<double> timeout = std::chrono::seconds(10)) const;

    /// Returns when the viewer's thread has ended; from one of the figure's handlers, at once.
    void close();

    /// How many frames it has presented.
    [[nodiscard]] std::uint64_t frames() const;

    /// The framebuffer of a headless viewer, as `Offscreen::read` gives it, after a `flush`.
    [[nodiscard]] Array read() const;

protected:
    explicit Viewer(std::shared_ptr<view::FrameLoop> state);

private:
    [[nodiscard]] view::FrameLoop& state() const;

    std::shared_ptr<view::FrameLoop> state_;
};

}  // namespace lightwell
