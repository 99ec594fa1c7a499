#include "kernel/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "core/fork_watch.hpp"

namespace lightwell::kernel {
namespace {

/// A forked child may inherit one of TBB's locks from a thread that it lacks, so it avoids TBB.
core::ForkWatch loading_process;
[[maybe_unused]] const bool watches_forks = (loading_process.start(), true);

void run_on_new_threads(std::int64_t count, std::int64_t grain, RangeFunction function,
                        const void* body) {
    // A thread costs more to start than to wake.
    const std::int64_t threads = std::clamp<std::int64_t>(count / grain / 8, 1, thread_count());
    const std::int64_t piece = std::max(grain, count / (8 * threads));
    std::atomic<std::int64_t> next = 0;
    const auto work = [&] {
        for (std::int64_t begin = 0; (begin = next.fetch_add(piece)) < count;) {
            function(body, begin, std::min(begin + piece, count));
        }
    };
    std::vector<std::future<void>> helpers;
    for (std::int64_t index = 1; index < threads; ++index) {
        helpers.push_back(std::async(work));
    }
    work();
    for (std::future<void>& helper : helpers) {
        helper.get();
    }
}

}  // namespace

int thread_count() {
    if (!loading_process.is_in_child()) {
        return tbb::this_task_arena::max_concurrency();
    }
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void parallel_ranges(std::int64_t count, std::int64_t item_cost, RangeFunction function,
                     const void* body) {
    // Below this, waking a thread costs more than the work.
    constexpr std::int64_t task_cost = 32768;
    const std::int64_t grain =
        std::max<std::int64_t>(1, task_cost / std::max<std::int64_t>(1, item_cost));
    if (count <= 0) {
        return;
    }
    if (count <= grain) {
        function(body, 0, count);
        return;
    }
    if (loading_process.is_in_child()) {
        run_on_new_threads(count, grain, function, body);
        return;
    }
    using Range = tbb::blocked_range<std::int64_t>;
    tbb::parallel_for(Range(0, count, static_cast<std::size_t>(grain)),
                      [&](const Range& range) { function(body, range.begin(), range.end()); });
}

}  // namespace lightwell::kernel
