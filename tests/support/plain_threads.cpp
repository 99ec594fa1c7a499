// The kernels' CPU threads under ThreadSanitizer, which cannot see how TBB orders its own.

#include <pthread.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>

#include "kernel/parallel.hpp"

namespace lightwell::kernel {
namespace {

constexpr int threads = 3;

struct Part {
    RangeFunction function = nullptr;
    const void* body = nullptr;
    std::int64_t begin = 0;
    std::int64_t end = 0;
    // std::thread would use the heap, which the tests of a steady frame watch.
    pthread_t thread{};
};

void* run_part(void* erased) {
    const Part& part = *static_cast<const Part*>(erased);
    part.function(part.body, part.begin, part.end);
    return nullptr;
}

}  // namespace

int thread_count() {
    return threads;
}

void parallel_ranges(std::int64_t count, std::int64_t item_cost, RangeFunction function,
                     const void* body) {
    if (count <= 0) {
        return;
    }
    // Far less than pays for a thread, so that the tests' small pictures are split too.
    constexpr std::int64_t least_cost = 4096;
    const bool is_small = count < least_cost / std::max<std::int64_t>(1, item_cost);
    const std::int64_t used = std::min<std::int64_t>(count, is_small ? 1 : threads);
    std::array<Part, threads> parts;
    // The sanitizer puts off a signal's handler, and loses it if the thread ends first.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    for (std::int64_t index = 1; index < used; ++index) {
        Part& part = parts.at(index);
        part = {function, body, count * index / used, count * (index + 1) / used};
        if (pthread_create(&part.thread, nullptr, run_part, &part) != 0) {
            std::abort();
        }
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    function(body, 0, count / used);
    for (std::int64_t index = 1; index < used; ++index) {
        pthread_join(parts.at(index).thread, nullptr);
    }
}

}  // namespace lightwell::kernel
