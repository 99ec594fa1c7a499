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
    std::int64_t first_slice;
    const Interrupter& interrupter;
    mutable std::atomic<bool> has_stopped = false;

    /// An item may take any time, so slices grow until one takes about a millisecond.
    void run(std::int64_t begin, std::int64_t end) const {
        using Clock = std::chrono::steady_clock;
        Clock::time_point start = Clock::now();
        for (std::int64_t slice = first_slice; begin < end;) {
            if (has_stopped || interrupter.wants_stop()) {
                has_stopped = true;
                return;
            }
            const std::int64_t stop = begin + std::min(slice, end - begin);
            function(body, std::exchange(begin, stop), stop);
            const Clock::time_point now = Clock::now();
            slice *= now - std::exchange(start, now) < std::chrono::microseconds(500) ? 4 : 1;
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
    constexpr std::int64_t first_cost = 64;
    const SlicedJob job{
        function, body,
        std::max<std::int64_t>(1, first_cost / std::max<std::int64_t>(1, item_cost)), *current};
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
