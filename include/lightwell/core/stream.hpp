#pragma once

#include <lightwell/core/device.hpp>

/// What `cudaStream_t` and `CUstream` point to.
struct CUstream_st;

namespace lightwell {

/// The order in which work happens: a CUDA stream, or for the CPU the calling thread.
/// It does not own the stream.
class Stream {
public:
    constexpr Stream() = default;

    /// Converts from `cudaStream_t` or `CUstream`. Null is CUDA's legacy default stream; a program
    /// built with per-thread default streams passes `cudaStreamPerThread`.
    constexpr Stream(CUstream_st* handle) : kind_(DeviceKind::cuda), handle_(handle) {}

    [[nodiscard]] static constexpr Stream cpu() { return {}; }
    [[nodiscard]] static constexpr Stream cuda(CUstream_st* handle = nullptr) { return {handle}; }

    [[nodiscard]] constexpr DeviceKind kind() const { return kind_; }
    [[nodiscard]] constexpr CUstream_st* cuda_handle() const { return handle_; }

    friend constexpr bool operator==(Stream, Stream) = default;

private:
    DeviceKind kind_ = DeviceKind::cpu;
    CUstream_st* handle_ = nullptr;
};

}  // namespace lightwell
