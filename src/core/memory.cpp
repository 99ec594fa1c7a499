#include "core/memory.hpp"

#include <cstring>
#include <utility>

#include "core/counting.hpp"
#include "core/cuda/operations.hpp"
#include "core/host_memory.hpp"

namespace lightwell::core {
namespace {

void copy_counted(const Queue& queue, void* to, const void* from, std::int64_t bytes) {
    copy(queue, to, from, bytes);
    if (queue.is_cuda()) {
        count_host_bytes(bytes);
        queue.synchronize();
    }
}

}  // namespace

Memory::Memory(const Queue& queue, std::int64_t bytes) : context_(queue.context), size_(bytes) {
    if (bytes > 0) {
        data_ = queue.is_cuda() ? cuda::allocate(queue, bytes) : allocate_host(bytes);
        count_allocation();
    }
}

Memory::~Memory() {
    if (context_.handle == nullptr) {
        free_host(data_);
    } else if (data_ != nullptr) {
        count_host_wait();
        cuda::deallocate(context_, data_);
    }
}

Memory::Memory(Memory&& other) noexcept {
    *this = std::move(other);
}

Memory& Memory::operator=(Memory&& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
}

void Memory::reserve(const Queue& queue, std::int64_t bytes) {
    if (bytes > size_ || queue.context != context_) {
        *this = Memory(queue, bytes);
    }
}

void copy(const Queue& queue, void* to, const void* from, std::int64_t bytes) {
    if (bytes == 0) {
        return;
    }
    if (queue.is_cuda()) {
        cuda::copy(queue, to, from, bytes);
    } else {
        std::memcpy(to, from, static_cast<std::size_t>(bytes));
    }
}

void fill_zero(const Queue& queue, void* to, std::int64_t bytes) {
    if (bytes == 0) {
        return;
    }
    if (queue.is_cuda()) {
        cuda::fill_zero(queue, to, bytes);
    } else {
        std::memset(to, 0, static_cast<std::size_t>(bytes));
    }
}

void upload(const Queue& queue, void* to, const void* from_host, std::int64_t bytes) {
    copy_counted(queue, to, from_host, bytes);
}

void download(const Queue& queue, void* to_host, const void* from, std::int64_t bytes) {
    copy_counted(queue, to_host, from, bytes);
}

void upload_table(const Queue& queue, void* to, const void* from_host, std::int64_t bytes) {
    // The driver takes its own copy of pageable memory before it returns.
    copy(queue, to, from_host, bytes);
}

}  // namespace lightwell::core
