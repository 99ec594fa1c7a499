#pragma once

#include "plot/data/rolling_rows.hpp"
#include "plot/data/tape.hpp"

namespace lightwell::plot {

/// Keeps a curve's running average up to date, for the work of the new points alone.
class Smoother {
public:
    explicit Smoother(double smoothing) : smoothing_(smoothing) {}

    /// How many points a tape should keep before the first on show, so that an average which must
    /// start again there has lost nothing that a double could hold.
    [[nodiscard]] static std::int64_t run_up(double smoothing, std::int64_t series_count);

    /// Where `run` must take up the values. It starts again if the tape no longer has those that
    /// follow the last run's, or if that was on another device.
    [[nodiscard]] std::int64_t resume(const core::Queue& queue, const Tape& tape);

    /// `values` are the tape's from there on. Returns the averages from row `first` on.
    [[nodiscard]] Raster run(const core::Queue& queue, const double* values, const Tape& tape,
                             std::int64_t first);

private:
    double smoothing_;
    /// The row that `carried_` leads up to; negative if there is none.
    std::int64_t next_ = -1;
    core::WorkMemory carried_;
    core::WorkMemory summaries_;
    RollingRows smoothed_;
};

}  // namespace lightwell::plot
