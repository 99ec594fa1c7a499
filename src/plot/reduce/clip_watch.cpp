#include "plot/reduce/clip_watch.hpp"

#include <algorithm>
#include <chrono>
#include <limits>

#include "core/errors.hpp"
#include "core/memory.hpp"
#include "plot/reduce/samples.hpp"

namespace lightwell::plot {
namespace {

/// Odd steps do not keep time with a pattern of twos.
Raster thinned(Raster colors) {
    constexpr std::int64_t most_samples = 1 << 16;
    const auto thin = [](std::int64_t& count, std::int64_t& stride, std::int64_t most) {
        const std::int64_t step = kernel::ceil_div(count, most) | 1;
        count = kernel::ceil_div(count, step);
        stride *= step;
    };
    thin(colors.rows, colors.row_stride, 256);
    thin(colors.columns, colors.column_stride, most_samples / colors.rows);
    colors.channels = std::min(colors.channels, 3);
    return colors;
}

}  // namespace

void ClipWatch::look(const core::Queue& queue, const Raster& colors, std::uint64_t version,
                     const Rule& rule) {
    tell();
    const bool cannot_pass =
        rule.dtype == DType::boolean || rule.dtype == DType::uint8 || rule.dtype == DType::uint16;
    if (has_told_ || waiting_ || cannot_pass || colors.empty() ||
        !(rule.watches_black || rule.watches_white)) {
        return;
    }
    // On a GPU a look costs as much as a small frame, so one that follows many is put off.
    constexpr int looks_at_will = 4;
    if (queue.is_cuda() && looks_ >= looks_at_will && Clock::now() < next_look_) {
        return;
    }
    seen_.update({version, rule.watches_black, rule.watches_white}, [&] {
        widen_range(queue, Samples::of(thinned(colors)), -std::numeric_limits<double>::infinity(),
                    range_.next(queue));
        looked_.record(queue);
        queue_ = queue;
        waiting_ = rule;
        ++looks_;
        next_look_ = Clock::now() + std::chrono::milliseconds(250);
    });
    tell();
}

void ClipWatch::tell() {
    if (!waiting_) {
        return;
    }
    const Rule rule = *waiting_;
    SharedRange range{};
    try {
        if (!looked_.is_done()) {
            return;
        }
        // A copy to pageable memory has ended when it returns, and nothing is queued before it.
        core::copy(fetcher_.in(queue_), &range, range_.last(), sizeof range);
    } catch (const Error&) {
        // The next frame meets the same failure, and tells of it.
        range = {};
    }
    waiting_.reset();
    const Extremes<double> found = range.get();
    const bool is_too_bright = rule.watches_white && found.high / rule.unit > rule.white * 1.5;
    has_told_ = is_too_bright || (rule.watches_black && found.low / rule.unit < -rule.white / 2);
    if (has_told_) {
        core::warn(fmt::format(
            "{} colours are black at 0 and white at {}, and these go far {}, where they are cut "
            "off; {}",
            to_string(rule.dtype), rule.white, is_too_bright ? "above" : "below", rule.advice));
    }
}

}  // namespace lightwell::plot
