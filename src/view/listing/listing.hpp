#pragma once

#include <memory>
#include <optional>
#include <string>

#include "view/frame/frame_source.hpp"
#include "view/listing/entry.hpp"

namespace lightwell::view {

/// Lets `lightwell list` find a view, and `lightwell save` take its picture. It belongs to the
/// thread that draws the view, and never makes that wait for a caller.
class Listing {
public:
    /// `address` is a URL, or else the view's place. If the folder of views cannot be used, it
    /// warns, once in a process, and does nothing more.
    Listing(const Figure& figure, const std::string& name, const std::string& address);
    ~Listing();
    Listing(const Listing&) = delete;
    Listing& operator=(const Listing&) = delete;

    /// Call it between frames. It answers one caller at a time, who is the one to hear of any
    /// failure. A picture changes the figure's layout, so `shown` then needs a new frame.
    void tend(FrameSource& shown) noexcept;

private:
    class Caller;

    Figure figure_;
    core::ForkWatch process_;
    std::optional<ViewEntry> entry_;
    std::unique_ptr<Caller> caller_;
    plot::Clock::time_point next_look_{};
};

}  // namespace lightwell::view
