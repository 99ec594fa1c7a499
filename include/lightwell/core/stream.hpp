#pragma once

#include <type_traits>

#include <lightwell/core/device.hpp>

/// What `cudaStream_t` and `CUstream` point to.
struct CUstream_st;
/// What `cl_command_queue` points to.
struct _cl_command_queue;  // NOLINT(bugprone-reserved-identifier)

namespace lightwell {

/// The order in which work happens: a CUDA stream, an OpenCL queue, or for the CPU the calling
/// thread. It does not own the stream.
class Stream {
public:
    constexpr Stream() = default;

    /// Converts from `cudaStream_t` or `CUstream`. Null is CUDA's legacy default stream; a program
    /// built with per-thread default streams passes `cudaStreamPerThread`.
    constexpr Stream(CUstream_st* handle) : kind_(DeviceKind::cuda), handle_(handle) {}

    /// Converts from `cl_command_queue`. It is a template so that a plain null stays CUDA's.
    template <class Queue, class = std::enable_if_t<std::is_same_v<Queue, _cl_command_queue>>>
    constexpr Stream(Queue* queue) : kind_(DeviceKind::opencl), queue_(queue) {}

    [[nodiscard]] static constexpr Stream cpu() { return {}; }
    [[nodiscard]] static constexpr Stream cuda(CUstream_st* handle = nullptr) { return {handle}; }
    [[nodiscard]] static constexpr Stream opencl(_cl_command_queue* queue) { return {queue}; }

    [[nodiscard]] constexpr DeviceKind kind() const { return kind_; }
    [[nodiscard]] constexpr CUstream_st* cuda_handle() const { return handle_; }
    [[nodiscard]] constexpr _cl_command_queue* opencl_handle() const { return queue_; }

    friend constexpr bool operator==(Stream, Stream) = default;

private:
    DeviceKind kind_ = DeviceKind::cpu;
    CUstream_st* handle_ = nullptr;
    _cl_command_queue* queue_ = nullptr;
};

}  // namespace lightwell
