#include "plot/xy/auto_limits.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace lightwell::plot {
namespace {

constexpr double margin = 0.05;
constexpr double least_relative_span = 1e-13;
constexpr double largest = std::numeric_limits<double>::max();

/// A value from its place on an axis, kept to what a double holds and the axis takes.
double value_at(double place, AxisScale scale) {
    const double least =
        scale == AxisScale::log ? std::numeric_limits<double>::denorm_min() : -largest;
    return std::clamp(unspaced(place, scale), least, largest);
}

/// Limits around data that has no extent, or too little for ticks to tell apart.
Interval around(const Extremes<double>& places, AxisScale scale) {
    const double centre = places.low / 2 + places.high / 2;
    const bool has_extent = places.low < places.high;
    // How far a lone date is from 1970 says nothing of its size, so it gets a day on each side.
    const bool is_relative = scale == AxisScale::linear || (scale == AxisScale::date && has_extent);
    const bool has_size = is_relative && std::abs(centre) > 1e-280;
    const double part = has_extent ? least_relative_span : margin;
    const double room = has_size ? std::abs(centre) * part : 1;
    return {value_at(centre - room, scale), value_at(centre + room, scale)};
}

struct AxisFit {
    Extremes<double> edges;
    std::optional<bool> runs_backwards;

    void include(const std::optional<Interval>& given, AxisScale scale) {
        if (!given) {
            return;
        }
        runs_backwards = runs_backwards.value_or(given->from > given->to);
        for (const double edge : {given->from, given->to}) {
            edges.add<true>(spaced(edge, scale));
        }
    }

    [[nodiscard]] Interval limits(const Extremes<double>& found, AxisScale scale,
                                  bool margins) const {
        const Interval fitted = ascending(found, scale, margins);
        return runs_backwards.value_or(false) ? Interval{fitted.to, fitted.from} : fitted;
    }

    /// With one end fixed. The other fits the data that lies on its side of that.
    [[nodiscard]] Interval limits(Extremes<double> found, AxisScale scale, const Ends& fixed,
                                  bool margins) {
        const double end = fixed.from.value_or(fixed.to.value_or(0));
        const double place = spaced(end, scale);
        const bool is_low = fixed.from.has_value() != runs_backwards.value_or(false);
        const auto cut = [&](const Extremes<double>& all, double at) {
            const Extremes<double> kept{is_low ? std::max(all.low, at) : all.low,
                                        is_low ? all.high : std::min(all.high, at)};
            return kept.empty() ? Extremes<double>{} : kept;
        };
        found = cut(found, end);
        edges = cut(edges, place);
        edges.add<true>(place);
        const Interval fitted = ascending(found, scale, margins);
        double other = is_low ? fitted.to : fitted.from;
        const bool has_data =
            edges.low < edges.high || (is_low ? found.high > end : found.low < end);
        if (!has_data || !can_tell_apart({end, other}, scale)) {
            const double step =
                std::max(scale == AxisScale::linear ? std::abs(place) * margin : 0, 1.0);
            other = value_at(is_low ? place + step : place - step, scale);
        }
        const Interval open = fixed.from ? Interval{end, other} : Interval{other, end};
        // At the very end of the doubles, nothing lies beyond it.
        return is_usable(open, scale) ? open : limits(found, scale, margins);
    }

private:
    [[nodiscard]] Interval ascending(const Extremes<double>& found, AxisScale scale,
                                     bool margins) const {
        Extremes<double> all = edges;
        Extremes<double> data;
        if (!found.empty()) {
            data = {spaced(found.low, scale), spaced(found.high, scale)};
            all.widen(data.low, data.high);
        } else if (!(edges.low < edges.high)) {
            // Nothing to show, or only the foot of bars.
            const double foot = edges.empty() ? 0 : edges.low;
            all = {foot, foot + 1};
        }
        const double room = margins ? all.high * margin - all.low * margin : 0;
        // A logarithm and its inverse must not round the outermost point off the axes.
        const auto value = [&](double place, double its_place, double exact) {
            return place == its_place ? exact : value_at(place, scale);
        };
        for (const double added : {room, 0.0}) {
            // Data that ends on an edge, as bars do on zero, stays on it.
            const Interval fitted{
                value(all.low - (data.low < edges.low ? added : 0), data.low, found.low),
                value(all.high + (data.high > edges.high ? added : 0), data.high, found.high)};
            if (can_tell_apart(fitted, scale)) {
                return fitted;
            }
        }
        // No axis is longer than the largest double, so data that is loses its ends.
        return std::isfinite(all.high - all.low) ? around(all, scale)
                                                 : Interval{all.low / 2, all.high / 2};
    }
};

}  // namespace

bool is_usable(Interval limits, AxisScale scale) {
    constexpr double shortest = 1e-300;
    const double length = std::abs(spaced(limits.to, scale) - spaced(limits.from, scale));
    return std::isfinite(length) && length >= shortest;
}

bool can_tell_apart(Interval limits, AxisScale scale) {
    return is_usable(limits, scale) &&
           std::abs(limits.to - limits.from) > least_relative_span * std::abs(limits.to);
}

bool still_fits(const Extremes<double>& old, const Extremes<double>& now, AxisScale scale,
                bool margins) {
    if (old.empty() || now.empty()) {
        return old.empty() && now.empty();
    }
    const double span = spaced(old.high, scale) - spaced(old.low, scale);
    const auto is_near = [&](double outwards) {
        return outwards <= (margins ? 0.8 * margin * span : 0) && outwards >= -2 * margin * span;
    };
    return is_near(spaced(old.low, scale) - spaced(now.low, scale)) &&
           is_near(spaced(now.high, scale) - spaced(old.high, scale));
}

Interval fit_limits(std::span<Layer2d* const> layers, Dimension dimension,
                    const Extremes<double>& found, AxisScale scale, const Ends& fixed,
                    bool margins) {
    if (fixed.from && fixed.to) {
        return {*fixed.from, *fixed.to};
    }
    AxisFit fit;
    for (const Layer2d* layer : layers) {
        const Extent extent = layer->extent();
        fit.include(dimension == Dimension::x ? extent.x : extent.y, scale);
        if (scale == AxisScale::log) {
            const Point& least = extent.least_positive;
            fit.edges.add<true>(spaced(dimension == Dimension::x ? least.x : least.y, scale));
        }
    }
    return fixed.from || fixed.to ? fit.limits(found, scale, fixed, margins)
                                  : fit.limits(found, scale, margins);
}

}  // namespace lightwell::plot
