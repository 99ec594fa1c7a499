#include "share/memory/system.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "share/memory/exportable.hpp"

namespace lightwell {

std::string_view to_string(DescriptorKind kind) {
    switch (kind) {
        case DescriptorKind::dma_buf: return "dma_buf";
        case DescriptorKind::opaque: return "opaque";
        case DescriptorKind::memfd: return "memfd";
    }
    core::fail(ErrorKind::invalid_argument, "{} is not a kind of descriptor",
               static_cast<int>(kind));
}

namespace share {

void fail_system(std::string_view action, int number) {
    core::fail(number == ENOMEM ? ErrorKind::out_of_memory : ErrorKind::io, "cannot {}: {}", action,
               core::system_reason(number));
}

std::int64_t page_size() {
    return sysconf(_SC_PAGESIZE);
}

FileDescriptor duplicate(int descriptor) {
    FileDescriptor copy(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
    if (!copy && errno == EBADF) {
        core::fail(ErrorKind::invalid_argument, "{} is not an open descriptor", descriptor);
    }
    if (!copy) {
        fail_system("duplicate a descriptor");
    }
    return copy;
}

Pages::Pages(std::int64_t bytes)
    : length_(static_cast<std::size_t>(bytes + page_size())),
      data_(static_cast<std::byte*>(
          mmap(nullptr, length_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    if (data_ == MAP_FAILED) {
        core::fail(ErrorKind::out_of_memory, "out of memory: cannot allocate {}",
                   core::format_bytes(bytes));
    }
}

Pages::~Pages() {
    munmap(data_, length_);
}

bool Pages::show(int descriptor, std::int64_t bytes) {
    return mmap(data_, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor, 0) !=
           MAP_FAILED;
}

}  // namespace share
}  // namespace lightwell
