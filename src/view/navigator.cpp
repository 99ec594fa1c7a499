#include "view/navigator.hpp"

#include <cmath>

namespace lightwell::view {

bool Navigator::move(plot::Point position) {
    if (!grabbed_) {
        return false;
    }
    plot::Panel& panel = scene_.panel(0, 0);
    panel.move_view(panel.viewport().panned(*grabbed_, position));
    grabbed_ = position;
    return true;
}

bool Navigator::scroll(plot::Point position, double steps) {
    constexpr double steps_to_double = 4;
    plot::Panel& panel = scene_.panel(0, 0);
    panel.move_view(panel.viewport().zoomed(position, std::exp2(steps / steps_to_double)));
    return true;
}

bool Navigator::key(std::string_view name) {
    if (name != "r" && name != "home") {
        return false;
    }
    scene_.panel(0, 0).reset_view();
    return true;
}

}  // namespace lightwell::view
