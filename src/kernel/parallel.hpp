#pragma once

#include <cstdint>

namespace lightwell::kernel {

/// The most CPU threads that a job runs on.
[[nodiscard]] int thread_count();

using RangeFunction = void (*)(const void* body, std::int64_t begin, std::int64_t end);

/// Runs the ranges on threads.
void parallel_ranges(std::int64_t count, std::int64_t item_cost, RangeFunction function,
                     const void* body);

/// The same, unless it is `Interruptible`.
void run_job(std::int64_t count, std::int64_t item_cost, RangeFunction function, const void* body);

/// Calls `body(begin, end)` on CPU threads for ranges that cover [0, count), and waits for them.
/// `item_cost` is roughly the elements that one item touches; small jobs stay on the caller.
/// Throws `Interrupted` if the thread is `Interruptible`, and was told to stop.
template <class Body>
void parallel_for(std::int64_t count, std::int64_t item_cost, const Body& body) {
    const RangeFunction function = [](const void* erased, std::int64_t begin, std::int64_t end) {
        (*static_cast<const Body*>(erased))(begin, end);
    };
    run_job(count, item_cost, function, &body);
}

}  // namespace lightwell::kernel
