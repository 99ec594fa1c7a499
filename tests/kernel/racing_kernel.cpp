// A kernel with a race, to show that ThreadSanitizer would report one.

#include <cstdint>

#include "kernel/parallel.hpp"

int main() {
    std::int64_t total = 0;
    lightwell::kernel::parallel_for(
        1'000'000, 1, [&](std::int64_t begin, std::int64_t end) { total += end - begin; });
    return total > 0 ? 0 : 1;
}
