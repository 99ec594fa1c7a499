#pragma once

#include <memory>

#include <lightwell/share/descriptor.hpp>

#include "core/queue.hpp"

namespace lightwell::share {

/// Maps all of an opaque descriptor's allocation by CUDA's external-memory calls. Unlike
/// `CudaPages`, they take any size. The descriptor stays the caller's, and the memory goes by
/// `release_when_quiet`. Throws `Refused`.
[[nodiscard]] std::shared_ptr<std::byte> map_external_memory(const core::Queue& queue,
                                                             int descriptor,
                                                             const MemoryLayout& layout);

}  // namespace lightwell::share
