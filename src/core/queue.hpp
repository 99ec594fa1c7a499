#pragma once

#include <cstdint>

#include <lightwell/core/array_view.hpp>
#include <lightwell/core/device.hpp>

struct CUctx_st;
struct _cl_context;    // NOLINT(bugprone-reserved-identifier)
struct _cl_device_id;  // NOLINT(bugprone-reserved-identifier)

namespace lightwell::core {

/// A CUDA context. The id tells it from a later one that has the same handle.
struct CudaContext {
    CUctx_st* handle = nullptr;
    std::uint64_t id = 0;

    friend bool operator==(const CudaContext&, const CudaContext&) = default;
};

struct OpenClQueue {
    _cl_context* context = nullptr;
    _cl_device_id* device = nullptr;
    _cl_command_queue* handle = nullptr;
    bool is_out_of_order = false;

    friend bool operator==(const OpenClQueue&, const OpenClQueue&) = default;
};

/// A user's `Stream` resolved to its device and context: where Lightwell puts work. Owns nothing.
/// The default value is the CPU, where work is done by the time that a call returns.
struct Queue {
    Device device{};
    CudaContext context{};
    CUstream_st* handle = nullptr;
    /// Only sharing meets such a queue: `on` and `of` refuse OpenCL, as memory and kernels do not
    /// serve it.
    OpenClQueue opencl{};

    /// The default stream of the device's primary context. Throws `unavailable`.
    [[nodiscard]] static Queue on(Device device);

    /// A default CUDA stream belongs to the current context, or with none to `fallback`'s primary.
    [[nodiscard]] static Queue of(Stream stream, Device fallback = Device::cuda());

    /// As `of`, and takes an OpenCL queue too.
    [[nodiscard]] static Queue of_any(Stream stream, Device fallback = Device::cuda());

    /// Asks the pointer of a `checked` view for its context. Throws `invalid_argument` if the
    /// memory is not where the stream says.
    [[nodiscard]] static Queue of(const ArrayView& view);

    [[nodiscard]] bool is_cuda() const { return device.kind == DeviceKind::cuda; }
    [[nodiscard]] bool is_opencl() const { return device.kind == DeviceKind::opencl; }
    [[nodiscard]] Stream stream() const {
        return is_cuda() ? Stream(handle) : is_opencl() ? Stream(opencl.handle) : Stream::cpu();
    }
    [[nodiscard]] bool shares_memory_with(const Queue& other) const {
        return context == other.context && opencl.context == other.opencl.context;
    }

    /// A thread's default stream is another stream on another thread. This gives, in its place, the
    /// legacy default stream, which is in order with them all.
    [[nodiscard]] Queue for_any_thread() const;

    /// Throws `misuse` while the stream is being captured into a CUDA graph.
    void require_no_capture() const;

    /// Waits, counted, until the work queued so far is done.
    void synchronize() const;

    friend bool operator==(const Queue&, const Queue&) = default;
};

/// Keeps the calling thread's CUDA calls from spoiling a graph that another thread is capturing.
/// Returns false, having done nothing, until Lightwell has started CUDA.
bool ignore_other_threads_captures();

/// A new stream in another queue's context, which no other stream waits for implicitly.
class OwnedQueue {
public:
    explicit OwnedQueue(const Queue& beside);
    ~OwnedQueue();
    OwnedQueue(const OwnedQueue&) = delete;
    OwnedQueue& operator=(const OwnedQueue&) = delete;

    [[nodiscard]] const Queue& get() const { return queue_; }

private:
    Queue queue_;
};

}  // namespace lightwell::core
