#include "plot/axes2d.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/errors.hpp"
#include "plot/xy/auto_limits.hpp"
#include "plot/xy/dates.hpp"
#include "plot/xy/host_picture.hpp"

namespace lightwell::plot {
namespace {

void check_axis(const char* axis, const std::optional<Interval>& limits, AxisScale scale) {
    if (limits && !is_usable(*limits, scale)) {
        core::fail(
            ErrorKind::invalid_argument,
            "the {} limits must be finite{} and from 1e-300 to 1e308 apart, and they are {} and {}",
            axis, scale == AxisScale::log ? ", positive on a log axis," : "", limits->from,
            limits->to);
    }
}

/// How the scales space data: a date axis differs from a linear one only in its words.
Scales spacings_of(Scales scales) {
    const auto spacing = [](AxisScale scale) {
        return scale == AxisScale::date ? AxisScale::linear : scale;
    };
    return {spacing(scales.x), spacing(scales.y)};
}

/// With the digits that tell it from the next pixel's.
std::string coordinate(double value, double next, AxisScale scale) {
    if (scale == AxisScale::date) {
        return date_text(value, next - value);
    }
    const double steps = std::abs(value / (next - value));
    const int digits = std::isfinite(steps) && steps > 1 ? int(std::log10(steps)) + 2 : 2;
    const int whole_digits = std::abs(value) < 1e15 ? int(std::log10(std::abs(value) + 1)) + 1 : 1;
    return fmt::format("{:.{}g}", value, std::min(std::max(digits, whole_digits), 17));
}

Rect box_between(Point one, Point other) {
    const auto whole = [](double pixels) { return static_cast<int>(std::lround(pixels)); };
    return {whole(std::min(one.x, other.x)), whole(std::min(one.y, other.y)),
            whole(std::abs(other.x - one.x)), whole(std::abs(other.y - one.y))};
}

}  // namespace

void Axes2d::check(const Layer2d& layer) const {
    layer.check_scales(spacings_of(scales_for_checks_));
}

void Axes2d::expect_scales(Scales scales, std::span<const Layer2d* const> layers) {
    for (const Layer2d* layer : layers) {
        layer->check_scales(spacings_of(scales));
    }
    scales_for_checks_ = scales;
}

void Axes2d::add(Layer2d& layer) {
    layers_.push_back(&layer);
    bounded_.forget();
}

void Axes2d::remove_last() {
    layers_.pop_back();
    bounded_.forget();
}

void Axes2d::clear() {
    layers_.clear();
    bounds_ = {};
    bounded_.forget();
}

std::optional<Dims> Axes2d::resolution() const {
    for (const Layer2d* layer : layers_) {
        if (const std::optional<Dims> found = layer->extent().resolution) {
            return found;
        }
    }
    return std::nullopt;
}

void Axes2d::check_limits(const std::optional<Interval>& x,
                          const std::optional<Interval>& y) const {
    const Scales scales = scales_for_checks_;
    check_axis("x", x, scales.x);
    check_axis("y", y, scales.y);
}

void Axes2d::set_limits(std::optional<Interval> x, std::optional<Interval> y) {
    check_limits(x, y);
    const bool changes_x = std::exchange(x_limits_, x) != x;
    const bool changes_y = std::exchange(y_limits_, y) != y;
    if (!moved_view_ || (!x && !y) || (changes_x && !x) || (changes_y && !y)) {
        moved_view_.reset();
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

void Axes2d::set_scales(Scales scales) {
    check_axis("x", x_limits_, scales.x);
    check_axis("y", y_limits_, scales.y);
    for (const Layer2d* layer : layers_) {
        layer->check_scales(spacings_of(scales));
    }
    scales_for_checks_ = scales_ = scales;
    drawn_ = {};
    bounds_ = {};
    bounded_.forget();
    moved_view_.reset();
}

void Axes2d::move_view(const Limits& limits) {
    if (can_tell_apart(limits.x, scales_.x) && can_tell_apart(limits.y, scales_.y)) {
        moved_view_ = limits;
    }
}

Limits Axes2d::limits(bool bare) const {
    if (moved_view_) {
        return *moved_view_;
    }
    const Limits fitted = fit_limits(layers_, bounds_, scales_, !bare);
    return {x_limits_.value_or(fitted.x), y_limits_.value_or(fitted.y)};
}

std::uint64_t Axes2d::data_stamp() const {
    std::uint64_t stamp = 0;
    for (const Layer2d* layer : layers_) {
        const Extent extent = layer->extent();
        stamp += extent.finds_x || extent.finds_y ? layer->source().version() : 0;
    }
    return stamp;
}

bool Axes2d::needs_bounds() const {
    const bool follows = std::any_of(layers_.begin(), layers_.end(), [&](const Layer2d* layer) {
        const Extent extent = layer->extent();
        return (extent.finds_x && !x_limits_) || (extent.finds_y && !y_limits_);
    });
    return follows && !moved_view_ && !bounded_.holds(data_stamp());
}

void Axes2d::find_bounds(const core::Queue& queue, SharedBounds* bounds) {
    for (Layer2d* layer : layers_) {
        find_bounds_of(*layer, queue, scales_, bounds);
    }
}

/// While a viewer is open, an update is digested for the limits of the last frame, as finding its
/// own would make the job wait. So those stay for as long as they suit the data.
bool Axes2d::keeps_bounds_for(const SharedBounds& found) const {
    const bool lags = std::any_of(layers_.begin(), layers_.end(), [](const Layer2d* layer) {
        return layer->source().has_digest() && layer->sync().viewers.any();
    });
    return lags && still_fits(bounds_.x.get(), found.x.get(), scales_.x, !is_bare_) &&
           still_fits(bounds_.y.get(), found.y.get(), scales_.y, !is_bare_);
}

void Axes2d::set_bounds(const SharedBounds& bounds) {
    bounded_.update(data_stamp(), [&] { bounds_ = keeps_bounds_for(bounds) ? bounds_ : bounds; });
}

bool Axes2d::lay_out(const Surface& frame, const PanelLayout& panel, const Captions& captions,
                     const Layers& layers) {
    const Extent first = layers_.empty() ? Extent{} : layers_.front()->extent();
    const bool has_one_unit = (scales_.x == AxisScale::date) == (scales_.y == AxisScale::date);
    const bool is_equal = aspect_ == Aspect::equal || (aspect_ == Aspect::automatic &&
                                                       has_one_unit && resolution().has_value());
    const AxesLayout layout{panel,    limits(panel.is_bare), scales_,
                            is_equal, first.counts_x,        first.counts_y};
    const Viewport viewport{decoration_.lay_out(layout, captions, layers), layout.limits, scales_};
    if (frame.guides_digests) {
        for (Layer2d* layer : layers_) {
            layer->set_plan({viewport, frame.style, !x_limits_ || !y_limits_});
        }
    }
    is_bare_ = panel.is_bare;
    if (frame.is_preview) {
        return false;
    }
    drawn_ = viewport;
    for (Layer2d* layer : layers_) {
        layer->set_viewport(drawn_);
    }
    return drawn_.area == layout.cell && !layers_.empty() && !drawn_.area.empty() &&
           layers_.front()->covers(frame);
}

void Axes2d::decorate(const Surface& frame, const std::optional<ColorScale>& scale) {
    decoration_.draw(frame.queue, frame.deep_canvas(), scale);
}

Viewport Axes2d::viewport_in(const Rect& seen) const {
    return {drawn_.area.empty() ? drawn_.area : seen, moved_view_.value_or(drawn_.limits), scales_};
}

std::optional<Rect> Axes2d::follow(const Viewport& viewport, const Drag& drag) {
    constexpr int more_than_a_click = 4;
    if (!drag.is_secondary) {
        if (!drag.has_ended) {
            move_view(viewport.panned(drag.from, drag.to));
        }
        return std::nullopt;
    }
    const Rect box = box_between(drag.start, drag.to).intersection(viewport.area);
    if (!drag.has_ended) {
        return box;
    }
    if (std::min(box.width, box.height) >= more_than_a_click) {
        move_view(viewport.limits_between({double(box.x), double(box.y)},
                                          {double(box.right()), double(box.bottom())}));
    }
    return std::nullopt;
}

std::optional<Rect> Axes2d::navigate(const Rect& seen, const Gesture& gesture) {
    constexpr double steps_to_double = 4;
    const Viewport viewport = viewport_in(seen);
    if (const auto* drag = std::get_if<Drag>(&gesture)) {
        return follow(viewport, *drag);
    }
    if (const auto* scroll = std::get_if<Scroll>(&gesture)) {
        move_view(viewport.zoomed(scroll->at, std::exp2(scroll->steps / steps_to_double)));
    } else {
        moved_view_.reset();
    }
    return std::nullopt;
}

Point Axes2d::cursor_at(const Rect& seen, Point pixel) const {
    return viewport_in(seen).data_at(pixel);
}

std::string Axes2d::describe(const core::Queue& queue, Point pixel) const {
    const Point centre{std::floor(pixel.x) + 0.5, std::floor(pixel.y) + 0.5};
    const Point at = cursor_at(area(), centre);
    const Point next = cursor_at(area(), {centre.x + 1, centre.y + 1});
    std::string text = fmt::format("x = {}   y = {}", coordinate(at.x, next.x, scales_.x),
                                   coordinate(at.y, next.y, scales_.y));
    for (std::size_t above = layers_.size(); above > 0; --above) {
        const Layer2d& layer = *layers_[above - 1];
        if (const auto value = layer.probe(layer.source().reader(queue), at); !value.empty()) {
            return fmt::format("{}   {}", text, value);
        }
    }
    return text;
}

}  // namespace lightwell::plot
