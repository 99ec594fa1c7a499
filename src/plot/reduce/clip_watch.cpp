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
    if (has_told_ || waiting_ || cannot_pass || colors.empty() || version == version_ ||
        !(rule.watches_black || rule.watches_white) ||
        (queue.is_cuda() && Clock::now() < next_look_)) {
        return;
    }
    range_.reserve(queue, sizeof(SharedRange));
    core::fill_zero(queue, range_.data(), sizeof(SharedRange));
    widen_range(queue, Samples::of(thinned(colors)), -std::numeric_limits<double>::infinity(),
                range_.as<SharedRange>());
    looked_.record(queue);
    queue_ = fetcher_.in(queue);
    waiting_ = rule;
    version_ = version;
    // On a GPU a look costs as much as a small frame.
    next_look_ = Clock::now() + std::chrono::milliseconds(250);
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
        core::copy(queue_, &range, range_.data(), sizeof range);
    } catch (const Error&) {
        // The next frame meets the same failure, and tells of it.
        range = {};
    }
    waiting_.reset();
    const double low = range.get().low / rule.unit;
    const double high = range.get().high / rule.unit;
    has_told_ = (rule.watches_black && low < -rule.white / 2) ||
                (rule.watches_white && high > rule.white * 1.5);
    if (has_told_) {
        core::warn(fmt::format(
            "{} colours are black at 0 and white at {}, and these run from about {:.3g} to {:.3g}, "
            "so they are cut off; {}",
            to_string(rule.dtype), rule.white, low, high, rule.advice));
    }
}

}  // namespace lightwell::plot
