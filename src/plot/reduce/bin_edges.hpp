#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include "plot/reduce/rounding.hpp"

// The edges of a histogram's bins, worked out on the device, and the bin of a value.

namespace lightwell::plot {

/// What the kernels learn of the edges, in the device's memory. It starts as zero bytes.
struct EdgeFacts {
    SharedRange data;
    /// Not zero if NumPy's edges fail to rise, where NumPy itself refuses.
    std::uint64_t collapse;
    /// The bits of a double: how many bins an edge's estimated place can be from its true one.
    /// It is 1 if estimates are of no use.
    std::uint64_t error;
};

/// The last of `bins` whose left edge `is_passed`, or the first.
template <class Predicate>
LIGHTWELL_PORTABLE int last_bin_where(const double* edges, int bins, const Predicate& is_passed) {
    int first = 0;
    for (int past = bins; past - first > 1;) {
        const int middle = (first + past) / 2;
        (is_passed(edges[middle]) ? first : past) = middle;
    }
    return first;
}

/// The first and the last integer in a range, or if it has none, the next one.
LIGHTWELL_PORTABLE Extremes<double> levels_within(const Extremes<double>& range) {
    return range.empty()
               ? range
               : Extremes<double>{ceil(range.low), fmax(floor(range.high), ceil(range.low))};
}

/// Estimates a value's bin by arithmetic, and looks at an edge only where that could mislead.
template <class Value>
struct EdgeBinner {
    const double* edges;
    int bins;
    Value origin;
    Value gain;
    Value error;

    /// It never falls as the value rises, so the error at the edges bounds it everywhere.
    [[nodiscard]] LIGHTWELL_PORTABLE Value place(Value value) const {
        return (value - origin) * gain;
    }

    LIGHTWELL_PORTABLE int operator()(Value value) const {
        constexpr Value half = 0.5;
        // Adding this rounds to a whole number, which is then in the sum's lowest bits.
        constexpr auto shifter = static_cast<Value>(sizeof(Value) == 4 ? 0x1.8p23 : 0x1.8p52);
        const Value past_last = static_cast<Value>(bins) + half;
        Value estimate = place(value);
        estimate = estimate > -half ? estimate : -half;  // NaN too
        estimate = estimate < past_last ? estimate : past_last;
        const Value shifted = estimate + shifter;
        const auto edge = static_cast<int>(kernel::bit_cast<kernel::BitsOf<Value>>(shifted) -
                                           kernel::bit_cast<kernel::BitsOf<Value>>(shifter));
        const Value distance = estimate - (shifted - shifter);
        int bin = edge - (distance < 0 ? 1 : 0);
        if (std::abs(distance) <= error) [[unlikely]] {
            bin = look_up(value, edge);
        }
        return static_cast<unsigned>(bin) < static_cast<unsigned>(bins) ? bin : -1;
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE int look_up(double value, int edge) const {
        if (error < 1) {
            return (edge == bins ? value <= edges[edge] : value < edges[edge]) ? edge - 1 : edge;
        }
        return value >= edges[0] && value <= edges[bins]
                   ? last_bin_where(edges, bins, [=](double left) { return left <= value; })
                   : -1;
    }
};

struct EdgeRule {
    const double* edges;
    int bins;
    const EdgeFacts* facts;

    template <class Value>
    [[nodiscard]] LIGHTWELL_PORTABLE EdgeBinner<Value> binner() const {
        return estimator<Value>(kernel::bit_cast<double>(facts->error));
    }

    template <class Value>
    [[nodiscard]] LIGHTWELL_PORTABLE EdgeBinner<Value> estimator(double error) const {
        return {edges, bins, static_cast<Value>(edges[0]),
                static_cast<Value>(bins / (edges[bins] - edges[0])), static_cast<Value>(error)};
    }
};

/// The same, but values above `most` are in no bin.
struct CutEdgeRule {
    template <class Value>
    struct Binner {
        EdgeBinner<Value> whole;
        Value most;

        LIGHTWELL_PORTABLE int operator()(Value value) const {
            return value <= most ? whole(value) : -1;
        }
    };

    EdgeRule whole;
    double most;
    /// In place of `most`, it ends with the bin that holds the last of the data's `levels_within`.
    bool follows_data = false;

    template <class Value>
    [[nodiscard]] LIGHTWELL_PORTABLE Binner<Value> binner() const {
        return {whole.binner<Value>(), static_cast<Value>(follows_data ? end_of_data() : most)};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE double end_of_data() const {
        const double last = levels_within(whole.facts->data.get()).high;
        const auto is_passed = [=](double left) { return left <= last; };
        return whole.edges[last_bin_where(whole.edges, whole.bins, is_passed) + 1];
    }
};

/// Runs once for each step, in their order, on a grid of the edges.
struct PlaceEdges {
    enum class Step : std::uint8_t {
        check,
        write,
        measure,
        cut,  ///< Only where bins reached past the range, once they are counted: moves the ends to
              ///< it.
    };

    Step step;
    double* edges;
    int bins;
    EdgeFacts* facts;
    bool has_range;
    Extremes<double> range;
    Precision precision;  ///< Of NumPy's edges: the array's own, or float64 for integers.
    bool counts_in_float;
    bool fits_levels;  ///< Each bin holds the same number of integers, and the last may be spare.
    /// The data's range is that of two percentiles, which NumPy would be given as a range.
    bool has_percentiles;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t /*y*/) const {
        const auto index = static_cast<int>(x);
        if (step == Step::check) {
            const double edge = wanted_edge(index);
            if (!std::isfinite(edge) || (index < bins && !(edge < wanted_edge(index + 1)))) {
                kernel::atomic_max(&facts->collapse, 1);
            }
        } else if (step == Step::write) {
            edges[index] = facts->collapse == 0 ? wanted_edge(index) : spread_edge(index);
        } else if (step == Step::cut) {
            edges[index] = index == 0 ? range.low : (index == bins ? range.high : edges[index]);
        } else {
            const double error = counts_in_float ? error_at<float>(index) : error_at<double>(index);
            kernel::atomic_max(&facts->error,
                               kernel::bit_cast<std::uint64_t>(error < 0.25 ? error : 1.0));
        }
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE Extremes<double> outer_edges(Precision working) const {
        const Extremes<double> ends = has_range ? range : facts->data.get();
        if (ends.empty()) {
            return {0, 1};
        }
        return ends.low < ends.high ? ends
                                    : Extremes<double>{rounded_to(working, ends.low - 0.5),
                                                       rounded_to(working, ends.high + 0.5)};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE double wanted_edge(int index) const {
        const Extremes<double> ends = levels_within(facts->data.get());
        if (!fits_levels || ends.empty()) {
            return numpy_edge(index);
        }
        const double edge = ends.low - 0.5 + ceil((ends.high - ends.low + 1) / bins) * index;
        return index == bins ? fmax(edge, ends.high) : edge;
    }

    /// `numpy.linspace`, rounding for rounding. It works in the type of its ends.
    [[nodiscard]] LIGHTWELL_PORTABLE double numpy_edge(int index) const {
        const Precision working = has_range || has_percentiles || facts->data.get().empty()
                                      ? Precision::float64
                                      : precision;
        const auto fit = [working](double value) { return rounded_to(working, value); };
        const auto [first, last] = outer_edges(working);
        const double width = fit(fit(last - first) / fit(bins));
        return rounded_to(precision, index == bins ? last : fit(fit(fit(index) * width) + first));
    }

    /// In doubles, with no overflow, and over a range that is wide enough for the edges to differ.
    [[nodiscard]] LIGHTWELL_PORTABLE double spread_edge(int index) const {
        constexpr double largest = std::numeric_limits<double>::max();
        auto [first, last] = outer_edges(Precision::float64);
        const double least = fmax(fmax(fabs(first), fabs(last)), 0x1p-900) * 0x1p-44 * bins;
        if (last - first < least) {
            first = fmax(first - least, -largest);
            last = fmin(last + least, largest);
        }
        const double half = (last / 2 - first / 2) / bins * index;
        return index == bins ? last : first + half + half;
    }

    template <class Value>
    [[nodiscard]] LIGHTWELL_PORTABLE double error_at(int index) const {
        const auto estimator = EdgeRule{edges, bins, facts}.estimator<Value>(0);
        return std::abs(estimator.place(static_cast<Value>(edges[index])) -
                        static_cast<Value>(index));
    }
};

}  // namespace lightwell::plot
