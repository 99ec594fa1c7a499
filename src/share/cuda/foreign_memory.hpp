#pragma once

#include <cstddef>
#include <memory>

#include <lightwell/share/descriptor.hpp>

#include "core/queue.hpp"

/// Descriptors into CUDA. None of these takes its descriptor.
namespace lightwell::share {

/// The first byte behind an opaque descriptor or a memfd, for the queue's context. The layout is
/// checked already. Throws `Refused`.
[[nodiscard]] std::shared_ptr<std::byte> map_in_cuda(const core::Queue& queue, int descriptor,
                                                     const MemoryLayout& layout);

/// Queues a wait for an opaque semaphore. Keep the result until the queue has passed it.
[[nodiscard]] std::shared_ptr<void> wait_in_cuda(const core::Queue& queue, int descriptor);

/// Throws `invalid_argument` if CUDA finds that an opaque descriptor is not one of its own, of that
/// size. It makes no CUDA context, and does nothing where there is no CUDA.
void check_opaque_size(int descriptor, std::int64_t allocation_size);

}  // namespace lightwell::share
