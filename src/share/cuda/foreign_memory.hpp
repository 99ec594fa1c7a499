#pragma once

#include <cstddef>
#include <memory>

#include <lightwell/share/descriptor.hpp>

#include "core/queue.hpp"
#include "gl/gpu_identity.hpp"
#include "share/memory/exportable.hpp"

/// Memory that CUDA has in common with others. None of these takes its descriptor.
namespace lightwell::share {

/// The GPU that the layout names, or else the first.
[[nodiscard]] inline Device device_holding(const MemoryLayout& layout) {
    const auto device =
        layout.device_uuid ? gl::cuda_device_with(*layout.device_uuid) : std::nullopt;
    return device.value_or(Device::cuda());
}

/// The first byte behind an opaque descriptor or a memfd, for the queue's context. The layout has
/// passed `check_bounds`. Throws `Refused`, and as `check_opaque_size` does.
[[nodiscard]] std::shared_ptr<std::byte> map_in_cuda(const core::Queue& queue, int descriptor,
                                                     const MemoryLayout& layout);

/// Queues a wait for an opaque semaphore. Dropping the result waits for the whole GPU, by
/// `release_when_quiet`, and the caller counts that.
[[nodiscard]] std::shared_ptr<void> wait_in_cuda(const core::Queue& queue, int descriptor);

/// Throws `invalid_argument` if CUDA finds that an opaque descriptor is not memory, or has less
/// than the layout says. It does nothing where there is no CUDA. Only a size that CUDA's own
/// allocations cannot have, or a wrong one, needs a CUDA context and a counted wait.
void check_opaque_size(int descriptor, const MemoryLayout& layout);

/// As `allocate_cuda_pages`, for memory that may be dropped while streams wait on a timeline.
[[nodiscard]] std::shared_ptr<Exportable> allocate_for_vulkan(const core::Queue& queue,
                                                              std::int64_t bytes);

}  // namespace lightwell::share
