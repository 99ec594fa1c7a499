#pragma once

#include <cmath>
#include <cstdint>

#include "kernel/portable.hpp"

namespace lightwell::plot {

/// The debiased exponential average of some values. All zero bytes is that of none.
struct Average {
    double mean = 0;
    /// 1 less the smoothing to the power of their number: TensorBoard's debiasing factor.
    double weight = 0;

    /// Goes on through later values, over which the past fades by `decay`.
    LIGHTWELL_PORTABLE void extend(const Average& later, double decay) {
        if (later.weight > 0) {
            weight = weight * decay + later.weight;
            const double share = later.weight / weight;
            // A level line stays exactly level, and huge values do not overflow.
            mean = later.mean == mean ? mean : mean * (1 - share) + later.mean * share;
        }
    }
};

/// Smooths in three steps, whose grids are (series, whole run), (series, 1) and (series, run). Runs
/// start at fixed points, so the bytes depend on neither the device nor when frames were drawn.
struct SmoothRuns {
    enum class Step : std::uint8_t { sum_up, carry, write };
    static constexpr std::int64_t run = 128;

    struct Summary {
        Average average;
        double decay;
    };

    // Points from the start of a run, each with a value for every series.
    const double* values;
    double* smoothed;
    std::int64_t count;
    std::int64_t series_count;
    double smoothing;
    /// For each series: at first the average before these, and then that after the whole runs.
    Average* carried;
    /// For each whole run and series: at first its own, and then that of all before it.
    Summary* summaries;
    Step step;

    LIGHTWELL_PORTABLE void operator()(std::int64_t series, std::int64_t index) const {
        const std::int64_t whole_runs = count / run;
        if (step == Step::sum_up) {
            summaries[index * series_count + series] = walk({}, series, index);
        } else if (step == Step::write) {
            walk(index < whole_runs ? summaries[index * series_count + series].average
                                    : carried[series],
                 series, index);
        } else {
            Average past = carried[series];
            for (std::int64_t at = series; at < whole_runs * series_count; at += series_count) {
                const Summary own = summaries[at];
                summaries[at].average = past;
                past.extend(own.average, own.decay);
            }
            carried[series] = past;
        }
    }

private:
    LIGHTWELL_PORTABLE Summary walk(Average average, std::int64_t series,
                                    std::int64_t index) const {
        double decay = 1;
        for (std::int64_t point = index * run; point < (index + 1) * run && point < count;
             ++point) {
            const double value = values[point * series_count + series];
            const bool counts = std::isfinite(value);
            if (counts) {
                average.extend({value, 1 - smoothing}, smoothing);
                decay *= smoothing;
            }
            if (step == Step::write) {
                smoothed[point * series_count + series] = counts ? average.mean : value;
            }
        }
        return {average, decay};
    }
};

}  // namespace lightwell::plot
