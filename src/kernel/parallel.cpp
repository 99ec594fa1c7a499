#include "kernel/parallel.hpp"

#include <algorithm>

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace lightwell::kernel {

int thread_count() {
    return tbb::this_task_arena::max_concurrency();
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
    using Range = tbb::blocked_range<std::int64_t>;
    tbb::parallel_for(Range(0, count, static_cast<std::size_t>(grain)),
                      [&](const Range& range) { function(body, range.begin(), range.end()); });
}

}  // namespace lightwell::kernel
