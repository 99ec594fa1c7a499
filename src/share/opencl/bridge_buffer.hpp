#pragma once

#include <string>

#include "share/opencl/memory.hpp"

namespace lightwell::share::cl {

/// Memory that Lightwell's kernels can read, and that an OpenCL buffer can be copied into.
class BridgeBuffer {
public:
    BridgeBuffer() = default;
    virtual ~BridgeBuffer() = default;
    BridgeBuffer(const BridgeBuffer&) = delete;
    BridgeBuffer& operator=(const BridgeBuffer&) = delete;

    [[nodiscard]] virtual std::byte* data() const = 0;
    /// Where work on the memory belongs.
    [[nodiscard]] virtual Stream stream() const = 0;

    /// Copies, counted, in the order of both the queue and `stream()`.
    virtual void fill(const core::Queue& queue, cl_mem from, std::int64_t offset,
                      std::int64_t bytes) = 0;
};

[[nodiscard]] std::unique_ptr<BridgeBuffer> bridge_buffer_on_host(std::int64_t bytes);

/// On the queue's own GPU. Says in `how` what orders the two sides. Throws `Refused`.
[[nodiscard]] std::unique_ptr<BridgeBuffer> bridge_buffer_in_cuda(const core::Queue& queue,
                                                                  std::int64_t bytes,
                                                                  std::string& how);

}  // namespace lightwell::share::cl
