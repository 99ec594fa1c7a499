#pragma once

#include <optional>
#include <string_view>

#include "plot/scene.hpp"

namespace lightwell::view {

/// Turns pointer and key events into changes of a scene's view. It knows no window system.
/// Positions are in the frame's pixels. Each call returns whether the picture has changed.
class Navigator {
public:
    explicit Navigator(plot::Scene& scene) : scene_(scene) {}

    bool move(plot::Point position);
    void press(plot::Point position) { grabbed_ = position; }
    void release() { grabbed_.reset(); }
    bool scroll(plot::Point position, double steps);
    /// `name` is a printable key's character in lower case, or such as "home".
    bool key(std::string_view name);

private:
    plot::Scene& scene_;
    std::optional<plot::Point> grabbed_;
};

}  // namespace lightwell::view
