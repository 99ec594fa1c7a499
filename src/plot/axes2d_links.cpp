// Axes that share their limits.

#include <algorithm>

#include "plot/axes2d.hpp"

namespace lightwell::plot {

void AxesLinks::add(Axes2d& axes, WhichAxes shared) {
    if (shared == WhichAxes::none) {
        return;
    }
    shares_ = {has_x(shared), has_y(shared)};
    members_.push_back(&axes);
    axes.links_ = this;
    const Axes2d& first = *members_.front();
    axes.scales_for_checks_ = axes.scales_ = with_shared(axes.scales_, first.scales_);
    for (const Dimension dimension : dimensions) {
        if (shares(dimension)) {
            axes.along(dimension) = first.along(dimension);
        }
    }
}

Scales AxesLinks::with_shared(Scales own, Scales shared) const {
    return {shares(Dimension::x) ? shared.x : own.x, shares(Dimension::y) ? shared.y : own.y};
}

void AxesLinks::fit(bool bare) {
    if (members_.empty()) {
        return;
    }
    layers_.clear();
    SharedBounds bounds{};
    for (const Axes2d* axes : members_) {
        layers_.insert(layers_.end(), axes->layers_.begin(), axes->layers_.end());
        bounds.x.include(axes->bounds_.x.get());
        bounds.y.include(axes->bounds_.y.get());
    }
    for (const Dimension dimension : dimensions) {
        if (shares(dimension)) {
            fitted_.at(static_cast<int>(dimension)) =
                members_.front()->fit(dimension, layers_, bounds, bare);
        }
    }
}

}  // namespace lightwell::plot
