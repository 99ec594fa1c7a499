#include "plot/panel.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "plot/scene.hpp"

namespace lightwell::plot {
namespace {

void check_limits(const char* axis, const std::optional<Interval>& limits, AxisScale scale) {
    if (limits && !is_usable(*limits, scale)) {
        core::fail(
            ErrorKind::invalid_argument,
            "the {} limits must be finite{} and from 1e-300 to 1e308 apart, and they are {} and {}",
            axis, scale == AxisScale::log ? ", positive on a log axis," : "", limits->from,
            limits->to);
    }
}

}  // namespace

const std::shared_ptr<SceneSync>& Panel::sync() const {
    return scene_.sync();
}

void Panel::add(std::shared_ptr<Layer> layer) {
    const auto lock = edit();
    layer->check_scales(scales_);
    scene_.refresh(Freshness::latest);
    layers_.push_back(std::move(layer));
    try {
        (void)scene_.queue();
    } catch (...) {
        layers_.pop_back();
        throw;
    }
    bounded_.forget();
}

std::int64_t Panel::claim_series_colors(std::int64_t count) {
    const auto lock = edit();
    return std::exchange(series_count_, series_count_ + count);
}

void Panel::clear() {
    layers_.clear();
    captions_.annotations.clear();
    series_count_ = 0;
    bounds_ = {};
    bounded_.forget();
}

bool Panel::has_color_bar() const {
    return std::any_of(layers_.begin(), layers_.end(),
                       [](const auto& layer) { return layer->color_mapping() != nullptr; });
}

std::optional<Dims> Panel::resolution() const {
    for (const auto& layer : layers_) {
        if (const std::optional<Dims> found = layer->extent().resolution) {
            return found;
        }
    }
    return std::nullopt;
}

void Panel::set_limits(std::optional<Interval> x, std::optional<Interval> y) {
    check_limits("x", x, scales_.x);
    check_limits("y", y, scales_.y);
    const bool changes_x = std::exchange(x_limits_, x) != x;
    const bool changes_y = std::exchange(y_limits_, y) != y;
    if (!moved_view_ || (!x && !y) || (changes_x && !x) || (changes_y && !y)) {
        reset_view();
        return;
    }
    // A loop that sets one axis must not undo the user's zoom along the other.
    if (x && (changes_x || !changes_y)) {
        moved_view_->x = *x;
    }
    if (y && (changes_y || !changes_x)) {
        moved_view_->y = *y;
    }
}

void Panel::set_scales(Scales scales) {
    check_limits("x", x_limits_, scales.x);
    check_limits("y", y_limits_, scales.y);
    for (const auto& layer : layers_) {
        layer->check_scales(scales);
    }
    scales_ = scales;
    drawn_ = {};
    bounds_ = {};
    bounded_.forget();
    reset_view();
}

void Panel::move_view(const Limits& limits) {
    if (can_tell_apart(limits.x, scales_.x) && can_tell_apart(limits.y, scales_.y)) {
        moved_view_ = limits;
    }
}

Limits Panel::limits(bool bare) const {
    if (moved_view_) {
        return *moved_view_;
    }
    const Limits fitted = fit_limits(layers_, bounds_, scales_, !bare);
    return {x_limits_.value_or(fitted.x), y_limits_.value_or(fitted.y)};
}

Viewport Panel::viewport() const {
    return {drawn_.area, moved_view_.value_or(drawn_.limits), scales_};
}

std::uint64_t Panel::data_stamp() const {
    std::uint64_t stamp = 0;
    for (const auto& layer : layers_) {
        const Extent extent = layer->extent();
        stamp += extent.finds_x || extent.finds_y ? layer->source().version() : 0;
    }
    return stamp;
}

std::uint64_t Panel::shape_stamp() const {
    std::uint64_t stamp = 0;
    for (const auto& layer : layers_) {
        for (const Operand& operand : layer->source().operands()) {
            stamp = stamp * 1000003 + operand.shape.rank();
            for (const std::int64_t extent : operand.shape) {
                stamp = stamp * 1000003 + extent;
            }
        }
    }
    return stamp;
}

bool Panel::needs_bounds() const {
    const bool follows = std::any_of(layers_.begin(), layers_.end(), [&](const auto& layer) {
        const Extent extent = layer->extent();
        return (extent.finds_x && !x_limits_) || (extent.finds_y && !y_limits_);
    });
    return follows && !moved_view_ && !bounded_.holds(data_stamp());
}

void Panel::find_bounds(const core::Queue& queue, SharedBounds* bounds) {
    for (const auto& layer : layers_) {
        layer->find_bounds(queue, scales_, bounds);
    }
}

void Panel::set_bounds(const SharedBounds& bounds) {
    bounded_.update(data_stamp(), [&] { bounds_ = bounds; });
}

bool Panel::lay_out(const Surface& frame, PanelLayout layout) {
    layout.limits = limits(layout.is_bare);
    layout.scales = scales_;
    layout.equal_aspect =
        aspect_ == Aspect::equal || (aspect_ == Aspect::automatic && resolution().has_value());
    layout.has_color_bar = has_color_bar();
    layout.counts_x = !layers_.empty() && layers_.front()->extent().counts_x;
    layout.counts_y = !layers_.empty() && layers_.front()->extent().counts_y;
    layout.shapes = shape_stamp();
    drawn_ = {decoration_.lay_out(layout, captions_, layers_), layout.limits, scales_};

    Surface surface = frame;
    surface.viewport = drawn_;
    return drawn_.area == layout.cell && !layers_.empty() && !drawn_.area.empty() &&
           layers_.front()->covers(surface);
}

void Panel::draw(const Surface& frame) {
    if (drawn_.area.empty()) {
        return;
    }
    Surface surface = frame;
    surface.viewport = drawn_;
    std::optional<ColorScale> scale;
    for (const auto& layer : layers_) {
        const std::optional<ColorScale> its_scale = layer->draw(surface);
        scale = its_scale ? its_scale : scale;
        surface.is_blank = false;
    }
    decoration_.draw(frame.queue, frame.canvas, scale);
}

}  // namespace lightwell::plot
