#include "plot/data/rolling_rows.hpp"

#include <algorithm>
#include <utility>

namespace lightwell::plot {

std::int64_t RollingRows::move_to(const core::Queue& queue, std::int64_t row_bytes,
                                  std::int64_t first, std::int64_t end) {
    constexpr std::int64_t fewest_bytes = 1 << 18;
    row_bytes_ = row_bytes;
    if (!memory_.holds(queue, 1) || first < base_ || first >= end_ || end < end_) {
        base_ = end_ = first;
    }
    if (memory_.holds(queue, (end - base_) * row_bytes)) {
        return end_;
    }
    const std::int64_t kept = (end_ - first) * row_bytes;
    const std::int64_t wanted = (end - first) * row_bytes;
    if (memory_.holds(queue, 2 * wanted)) {
        // So much is past that the two stretches do not overlap.
        core::copy(queue, memory_.data(), at(first), kept);
    } else {
        core::WorkMemory larger;
        larger.reserve(queue, std::max(first > 0 ? 2 * wanted : wanted + wanted / 2, fewest_bytes));
        core::copy(queue, larger.data(), at(first), kept);
        core::LastUse().record(queue);
        memory_ = std::move(larger);
    }
    base_ = first;
    return end_;
}

}  // namespace lightwell::plot
