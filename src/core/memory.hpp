#pragma once

#include <cstddef>
#include <cstdint>

#include "core/queue.hpp"

namespace lightwell::core {

/// Owns bytes on the host or a device, which any stream may use. So freeing device memory waits,
/// counted, for the device.
class Memory {
public:
    Memory() = default;
    /// Allocates where `queue` runs, counted. Throws `out_of_memory`.
    Memory(const Queue& queue, std::int64_t bytes);
    ~Memory();
    Memory(Memory&& other) noexcept;
    Memory& operator=(Memory&& other) noexcept;

    /// Keeps the memory if it is large enough and where `queue` runs; else replaces it, without
    /// its contents. A failure leaves it as it was.
    void reserve(const Queue& queue, std::int64_t bytes);

    [[nodiscard]] std::byte* data() const { return data_; }
    [[nodiscard]] std::int64_t size() const { return size_; }

    template <class T>
    [[nodiscard]] T* as() const {
        return reinterpret_cast<T*>(data_);
    }

private:
    CudaContext context_;
    std::byte* data_ = nullptr;
    std::int64_t size_ = 0;
};

/// Copies within `queue`'s memory, in its order.
void copy(const Queue& queue, void* to, const void* from, std::int64_t bytes);

void fill_zero(const Queue& queue, void* to, std::int64_t bytes);

/// Copies array data or pixels from pageable host memory, which is free again on return.
/// To a CUDA queue it counts the bytes and one wait.
void upload(const Queue& queue, void* to, const void* from_host, std::int64_t bytes);

/// Copies array data or pixels to host memory. From a CUDA queue it counts the bytes and one wait.
void download(const Queue& queue, void* to_host, const void* from, std::int64_t bytes);

/// As `upload`, uncounted, for Lightwell's own small tables: colours, glyphs and the like.
void upload_table(const Queue& queue, void* to, const void* from_host, std::int64_t bytes);

}  // namespace lightwell::core
