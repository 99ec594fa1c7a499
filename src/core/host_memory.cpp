#include "core/host_memory.hpp"

#include <sys/mman.h>

#include <cstdlib>

#include "core/errors.hpp"
#include "core/host_capacity.hpp"

namespace lightwell::core {
namespace {

constexpr std::int64_t huge_page = std::int64_t{2} << 20;
constexpr std::int64_t worth_checking = std::int64_t{256} << 20;

}  // namespace

std::byte* allocate_host(std::int64_t bytes) {
    // Linux grants more than it has, and kills the process when the pages are touched.
    if (bytes >= worth_checking) {
        if (const std::int64_t available = host_capacity().available; bytes > available) {
            fail(ErrorKind::out_of_memory, "out of memory: cannot allocate {}, as {} is available",
                 format_bytes(bytes), format_bytes(available));
        }
    }
    const auto size = static_cast<std::size_t>(bytes);
    const bool large = bytes >= 2 * huge_page;
    void* data = nullptr;
    if (posix_memalign(&data, large ? huge_page : 256, size) != 0) {
        fail(ErrorKind::out_of_memory, "out of memory: cannot allocate {}", format_bytes(bytes));
    }
    if (large) {
        // Only a hint: it spares most of the page faults of the first write.
        (void)madvise(data, size, MADV_HUGEPAGE);
    }
    return static_cast<std::byte*>(data);
}

void free_host(std::byte* data) noexcept {
    std::free(data);
}

}  // namespace lightwell::core
