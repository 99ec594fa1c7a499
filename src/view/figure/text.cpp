#include <lightwell/view/text.hpp>

#include <cmath>

#include "core/errors.hpp"
#include "plot/decor/captions.hpp"

namespace lightwell {

void Text::move_to(double x, double y) {
    if (!std::isfinite(x) || !std::isfinite(y)) {
        core::fail(ErrorKind::invalid_argument, "text needs a finite position, and has ({}, {})", x,
                   y);
    }
    annotation_->place.set(*annotation_->sync, {x, y});
}

void Text::remove() {
    annotation_->sync->change(annotation_, [](plot::Annotation& text) { text.presence.leave(); });
    annotation_->presence.is_wanted = false;
}

void Text::set_visible(bool is_visible) {
    plot::set_visible(*annotation_->sync, {annotation_, &annotation_->presence}, is_visible);
}

bool Text::is_visible() const {
    return annotation_->presence.will_be_seen();
}

}  // namespace lightwell
