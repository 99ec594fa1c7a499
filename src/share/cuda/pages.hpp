#pragma once

#include "share/cuda/interop.hpp"

namespace lightwell::share {

/// One allocation of CUDA's virtual memory interface, mapped for a queue's device.
class CudaPages {
public:
    /// Allocates at least `bytes`. Throws `Refused`.
    CudaPages(const core::Queue& queue, std::int64_t bytes);
    /// Maps the allocation of an opaque descriptor, which stays the caller's. Throws `Refused`.
    CudaPages(const core::Queue& queue, int descriptor, std::int64_t allocation_size);
    ~CudaPages();
    CudaPages(const CudaPages&) = delete;
    CudaPages& operator=(const CudaPages&) = delete;

    [[nodiscard]] std::byte* data() const { return reinterpret_cast<std::byte*>(address_); }
    [[nodiscard]] std::int64_t size() const { return static_cast<std::int64_t>(size_); }
    [[nodiscard]] CUmemGenericAllocationHandle handle() const { return handle_; }
    [[nodiscard]] const core::CudaContext& context() const { return context_; }
    /// As `Exportable::declare_idle`.
    void declare_idle() { is_idle_ = true; }

private:
    /// Delegated to, so that the destructor runs when a later step throws.
    explicit CudaPages(const core::Queue& queue) : context_(queue.context) {}
    void map(Device device, std::string_view action, const char* remedy);

    core::CudaContext context_;
    CUmemGenericAllocationHandle handle_ = 0;
    CUdeviceptr address_ = 0;
    std::size_t size_ = 0;
    bool mapped_ = false;
    bool is_idle_ = false;
};

}  // namespace lightwell::share
