#include "plot/auto_limits.hpp"

#include <algorithm>
#include <cmath>

namespace lightwell::plot {
namespace {

/// Half the largest double, less a little, so that the distance between limits is finite.
constexpr double furthest = 8e307;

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
        constexpr double margin = 0.05;
        const bool is_log = scale == AxisScale::log;
        const double bound = is_log ? std::log10(furthest) : furthest;
        Extremes<double> all = edges;
        Extremes<double> data;
        if (!found.empty()) {
            data = {spaced(found.low, scale), spaced(found.high, scale)};
            all.widen(data.low, data.high);
            const double room = margins ? all.high * margin - all.low * margin : 0;
            // Data that ends on an edge, as bars do on zero, stays on it.
            all.low -= data.low < edges.low ? room : 0;
            all.high += data.high > edges.high ? room : 0;
        }
        if (all.empty()) {
            all = {0, 1};
        }
        // A logarithm and its inverse must not round the outermost point off the axes.
        const auto value = [&](double place, double its_place, double exact) {
            return place == its_place && std::abs(place) < bound
                       ? exact
                       : unspaced(std::clamp(place, -bound, bound), scale);
        };
        Interval limits{value(all.low, data.low, found.low),
                        value(all.high, data.high, found.high)};
        if (!is_usable(limits, scale)) {
            const double centre = std::clamp(all.low, -bound * 0.9, bound * 0.9);
            const bool has_size = !is_log && std::abs(centre) > 1e-280;
            const double room = has_size ? std::abs(centre) * margin : 1;
            limits = {unspaced(centre - room, scale), unspaced(centre + room, scale)};
        }
        return runs_backwards.value_or(false) ? Interval{limits.to, limits.from} : limits;
    }
};

}  // namespace

bool is_usable(Interval limits, AxisScale scale) {
    constexpr double shortest = 1e-300;
    const double length = std::abs(spaced(limits.to, scale) - spaced(limits.from, scale));
    return std::isfinite(length) && length >= shortest;
}

Limits fit_limits(const Layers& layers, const SharedBounds& found, Scales scales, bool margins) {
    AxisFit x;
    AxisFit y;
    for (const auto& layer : layers) {
        const Extent extent = layer->extent();
        x.include(extent.x, scales.x);
        y.include(extent.y, scales.y);
    }
    return {x.limits(found.x.get(), scales.x, margins), y.limits(found.y.get(), scales.y, margins)};
}

}  // namespace lightwell::plot
