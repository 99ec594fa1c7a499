#include "view/navigator.hpp"

#include <cmath>

namespace lightwell::view {

bool Navigator::move(plot::Point position) {
    if (!grabbed_) {
        return false;
    }
    scene_.pan(*grabbed_, position);
    grabbed_ = position;
    return true;
}

bool Navigator::scroll(plot::Point position, double steps) {
    constexpr double steps_to_double = 4;
    scene_.zoom(position, std::exp2(steps / steps_to_double));
    return true;
}

bool Navigator::key(std::string_view name) {
    if (name != "r" && name != "home") {
        return false;
    }
    scene_.reset_view();
    return true;
}

}  // namespace lightwell::view
