#include "plot/layers/line/smoother.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernel/for_each.hpp"
#include "plot/layers/line/smoothing_kernels.hpp"

namespace lightwell::plot {

std::int64_t Smoother::run_up(double smoothing, std::int64_t series_count) {
    // e^-42 is under 2^-60. The fewest leave room for gaps, over which the past does not fade.
    constexpr double fading = 42;
    constexpr double fewest_values = 1 << 16;
    constexpr double most_values = 1 << 25;
    const auto series = static_cast<double>(series_count);
    return SmoothRuns::run +
           static_cast<std::int64_t>(
               std::clamp(fading / (1 - smoothing), fewest_values / series, most_values / series));
}

std::int64_t Smoother::resume(const core::Queue& queue, const Tape& tape) {
    const std::int64_t bytes = tape.width() * std::int64_t{sizeof(Average)};
    if (next_ < tape.first() || next_ > tape.end() || !carried_.holds(queue, bytes)) {
        next_ = -1;
        carried_.reserve(queue, bytes);
        core::fill_zero(queue, carried_.data(), bytes);
        smoothed_.forget();
        next_ = kernel::ceil_div(tape.first(), SmoothRuns::run) * SmoothRuns::run;
    }
    return next_;
}

Raster Smoother::run(const core::Queue& queue, const double* values, const Tape& tape,
                     std::int64_t first) {
    using Step = SmoothRuns::Step;
    // A failure on the way leaves `carried_` unknown.
    const std::int64_t from = std::exchange(next_, -1);
    const std::int64_t count = tape.end() - from;
    const std::int64_t whole_runs = count / SmoothRuns::run;
    const std::int64_t bytes = tape.width() * std::int64_t{sizeof(SmoothRuns::Summary)} *
                               static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(
                                   std::max<std::int64_t>(whole_runs, 16)));
    summaries_.reserve(queue, bytes);
    (void)smoothed_.move_to(queue, tape.row_bytes(), std::min(first, from), tape.end());
    SmoothRuns job{values,
                   reinterpret_cast<double*>(smoothed_.at(from)),
                   count,
                   tape.width(),
                   smoothing_,
                   carried_.as<Average>(),
                   summaries_.as<SmoothRuns::Summary>(),
                   Step::sum_up};
    for (const auto& [step, height] : {std::pair{Step::sum_up, whole_runs},
                                       {Step::carry, std::min<std::int64_t>(whole_runs, 1)},
                                       {Step::write, kernel::ceil_div(count, SmoothRuns::run)}}) {
        job.step = step;
        kernel::for_each(queue, {tape.width(), height}, job);
    }
    smoothed_.set_filled(tape.end());
    next_ = from + whole_runs * SmoothRuns::run;
    return smoothed_.from(first, DType::float64);
}

}  // namespace lightwell::plot
