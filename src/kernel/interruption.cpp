#include "kernel/interruption.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <utility>

#include "kernel/parallel.hpp"

namespace lightwell::kernel {
namespace {

thread_local const Interrupter* current = nullptr;

struct SlicedJob {
    RangeFunction function;
    const void* body;
    std::int64_t shortest_slice;
    std::int64_t longest_slice;
    const Interrupter& interrupter;
    mutable std::atomic<bool> has_stopped = false;

    /// An item may take any time, so slices grow and shrink to take about a millisecond.
    void run(std::int64_t begin, std::int64_t end) const {
        using Clock = std::chrono::steady_clock;
        Clock::time_point start = Clock::now();
        for (std::int64_t slice = shortest_slice; begin < end;) {
            if (has_stopped || interrupter.wants_stop()) {
                has_stopped = true;
                return;
            }
            const std::int64_t stop = begin + std::min(slice, end - begin);
            function(body, std::exchange(begin, stop), stop);
            const Clock::time_point now = Clock::now();
            const Clock::duration taken = now - std::exchange(start, now);
            if (taken < std::chrono::microseconds(500)) {
                slice = std::min(slice * 4, longest_slice);
            } else if (taken > std::chrono::milliseconds(4)) {
                slice = shortest_slice;
            }
        }
    }
};

}  // namespace

Interruptible::Interruptible(const Interrupter* interrupter)
    : outer_(std::exchange(current, interrupter)) {}

Interruptible::~Interruptible() {
    current = outer_;
}

void run_job(std::int64_t count, std::int64_t item_cost, RangeFunction function, const void* body) {
    if (current == nullptr) {
        parallel_ranges(count, item_cost, function, body);
        return;
    }
    const auto items_costing = [item_cost](std::int64_t cost) {
        return std::max<std::int64_t>(1, cost / std::max<std::int64_t>(1, item_cost));
    };
    // Slow items may follow many quick ones, as large markers follow those that are out of view.
    const SlicedJob job{function, body, items_costing(64), items_costing(4096), *current};
    const Interruptible not_inner_jobs(nullptr);
    const RangeFunction sliced = [](const void* erased, std::int64_t begin, std::int64_t end) {
        static_cast<const SlicedJob*>(erased)->run(begin, end);
    };
    parallel_ranges(count, item_cost, sliced, &job);
    if (job.has_stopped) {
        throw Interrupted();
    }
}

}  // namespace lightwell::kernel
