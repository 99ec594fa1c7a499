// The kernels' CPU threads under ThreadSanitizer, which cannot see how TBB orders its own.

#include <algorithm>
#include <thread>
#include <vector>

#include "kernel/parallel.hpp"

namespace lightwell::kernel {

int thread_count() {
    return 3;
}

void parallel_ranges(std::int64_t count, std::int64_t item_cost, RangeFunction function,
                     const void* body) {
    // Far less than pays for a thread, so that the tests' small pictures are split too.
    constexpr std::int64_t least_cost = 1024;
    const bool is_small = count < least_cost / std::max<std::int64_t>(1, item_cost);
    const std::int64_t parts = std::min<std::int64_t>(count, is_small ? 1 : thread_count());
    std::vector<std::jthread> threads;
    for (std::int64_t part = 1; part < parts; ++part) {
        threads.emplace_back(function, body, count * part / parts, count * (part + 1) / parts);
    }
    if (parts > 0) {
        function(body, 0, count / parts);
    }
}

}  // namespace lightwell::kernel
