#pragma once

#include <lightwell/share/descriptor.hpp>

#include "share/opencl/memory.hpp"

namespace lightwell::share::cl {

/// Throws `Refused` unless the device takes memory of that kind.
void require_external_memory(const core::Queue& queue, DescriptorKind kind);

/// A GPU's memory that OpenCL did not allocate (`cl_khr_external_memory`).
class ExternalMemory {
public:
    /// Of the first `bytes` behind the descriptor. Throws `Refused`.
    ExternalMemory(const core::Queue& queue, FileDescriptor descriptor, DescriptorKind kind,
                   std::int64_t bytes);

    [[nodiscard]] cl_mem get() const { return memory_.get(); }

    /// OpenCL's commands on it belong between these two, which order nothing with other APIs.
    void acquire(const core::Queue& queue) const { hand_over(queue, acquire_); }
    void release(const core::Queue& queue) const { hand_over(queue, release_); }

private:
    using HandOver = decltype(&clEnqueueAcquireExternalMemObjectsKHR);
    void hand_over(const core::Queue& queue, HandOver call) const;

    Memory memory_;
    HandOver acquire_ = nullptr;
    HandOver release_ = nullptr;
};

}  // namespace lightwell::share::cl
