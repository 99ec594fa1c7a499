#include "plot/layers/reference/reference_layer.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "kernel/for_each.hpp"
#include "plot/layers/reference/reference_kernels.hpp"
#include "plot/xy/coordinates.hpp"
#include "plot/xy/dates.hpp"

namespace lightwell::plot {

ReferenceLayer::ReferenceLayer(std::shared_ptr<SceneSync> sync, ReferenceLooks looks)
    : Layer2d(std::move(sync), Keeping::snapshot), looks_(std::move(looks)) {
    check_length("a line's width", looks_.options.width, 100);
    check_opacity(looks_.options.opacity);
}

void ReferenceLayer::check_places(Interval places) const {
    if (!looks_.is_span && !std::isfinite(places.from)) {
        core::fail(ErrorKind::invalid_argument,
                   "a reference line's {} must be finite, and it is {}", is_upright() ? "x" : "y",
                   places.from);
    }
    if (std::isnan(places.from) || std::isnan(places.to)) {
        core::fail(ErrorKind::invalid_argument,
                   "a span's edges must be numbers, and they are {} and {}", places.from,
                   places.to);
    }
}

void ReferenceLayer::move_to(Interval places) {
    // Limits that follow the data are then found again, which on a GPU takes a wait.
    if (std::exchange(places_, places) != places) {
        source().count_as_changed();
    }
}

Extent ReferenceLayer::extent() const {
    return {.finds_x = is_upright(), .finds_y = !is_upright()};
}

void ReferenceLayer::find_bounds(const core::Queue& queue, Scales scales, SharedBounds* bounds) {
    IncludePlaces job{{}, is_upright() ? &bounds->x : &bounds->y};
    for (const double place : {places_.from, places_.to}) {
        if (has_place(place, is_upright() ? scales.x : scales.y)) {
            job.places.widen(place, place);
        }
    }
    kernel::for_each(queue, {1}, job);
}

Pixel ReferenceLayer::color(const Style& style) const {
    const ReferenceLineOptions& options = looks_.options;
    return with_opacity(options.color ? pack(*options.color) : style.ink(), options.opacity);
}

void ReferenceLayer::add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const {
    if (!looks_.options.label.empty()) {
        entries.push_back({looks_.options.label, color(style),
                           looks_.is_span ? LegendEntry::Symbol::box : LegendEntry::Symbol::line,
                           looks_.options.dashes});
    }
}

std::pair<int, int> ReferenceLayer::covered(int width) const {
    const AxisTransform axis = is_upright() ? viewport().x() : viewport().y();
    const double length = is_upright() ? viewport().area.width : viewport().area.height;
    // What a log axis has no place for lies before its start.
    const auto pixels = [&](double value) {
        return axis(axis.scale == AxisScale::log ? std::max(value, 0.0) : value);
    };
    const double from = std::min(pixels(places_.from), pixels(places_.to));
    const double to = std::max(pixels(places_.from), pixels(places_.to));
    double first = std::round(from);
    double past = std::round(to);
    // Whole pixels keep it sharp. A thin span, and a line on the very edge, must still show.
    if (!looks_.is_span || first == past) {
        constexpr double rounding = 1e-6;
        const double middle = from / 2 + to / 2;
        const bool is_within = middle > -rounding && middle < length + rounding;
        first = std::floor((is_within ? std::clamp(middle, 0.0, length - 0.5) : middle) -
                           (width - 1) / 2.0);
        past = first + width;
    }
    return {static_cast<int>(std::clamp(first, 0.0, length)),
            static_cast<int>(std::clamp(past, 0.0, length))};
}

std::optional<ColorScale> ReferenceLayer::shade(const Surface& surface) {
    const ReferenceLineOptions& options = looks_.options;
    drawn_width_ = looks_.is_span ? 1 : surface.style.pixels(options.width);
    const auto [first, past] = covered(drawn_width_);
    if (first < past) {
        const Rect& area = viewport().area;
        const Canvas canvas = surface.canvas.part(
            is_upright() ? Rect{area.x + first, area.y, past - first, area.height}
                         : Rect{area.x, area.bottom() - past, area.width, past - first});
        kernel::for_each(surface.queue, {canvas.width, canvas.height},
                         PaintReference{canvas, color(surface.style), is_upright(),
                                        Stitches::of(options.dashes), std::max(drawn_width_, 2)});
    }
    return std::nullopt;
}

std::string ReferenceLayer::probe(const core::Queue& /*queue*/, Point at) const {
    // A span says nothing, as that would hide the values of all the layers under it.
    if (looks_.is_span || viewport().area.empty()) {
        return {};
    }
    const AxisTransform axis = is_upright() ? viewport().x() : viewport().y();
    if (!(std::abs(axis(is_upright() ? at.x : at.y) - axis(places_.from)) <=
          drawn_width_ / 2.0 + 1)) {
        return {};
    }
    return fmt::format("{} at {}", looks_.options.label.empty() ? "line" : looks_.options.label,
                       as_on_axis(fmt::format("{}", places_.from), axis.scale));
}

}  // namespace lightwell::plot
