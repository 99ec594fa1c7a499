#pragma once

#include <cstdint>

namespace lightwell {

/// What Lightwell has cost the process so far. Subtract two readings to measure a stretch of work.
struct Counters {
    /// Bytes of array data or pixels copied to or from host memory to reach a GPU or OpenGL.
    std::uint64_t host_bytes = 0;
    /// Times that a thread was made to wait for a GPU or for OpenGL.
    std::uint64_t host_waits = 0;
    /// Allocations of memory for arrays, frames and GL objects, on the host or a device.
    std::uint64_t allocations = 0;
    /// Times that shared objects went from OpenGL to compute and back. A batch is one.
    std::uint64_t handoffs = 0;
    /// Bytes copied within a device: OpenCL arrays on their way to CUDA, a ring's stand-ins, a
    /// mirror's arrays, and persistently mapped buffers.
    std::uint64_t copied_bytes = 0;

    friend constexpr bool operator==(const Counters&, const Counters&) = default;
    friend constexpr Counters operator-(const Counters& after, const Counters& before) {
        return {after.host_bytes - before.host_bytes, after.host_waits - before.host_waits,
                after.allocations - before.allocations, after.handoffs - before.handoffs,
                after.copied_bytes - before.copied_bytes};
    }
};

[[nodiscard]] Counters counters() noexcept;

}  // namespace lightwell
