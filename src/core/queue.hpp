#pragma once

#include <cstdint>
#include <optional>

#include <lightwell/core/array_view.hpp>
#include <lightwell/core/device.hpp>

#include "core/errors.hpp"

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
    /// legacy default stream, which is in order with them all: by its own handle, for which a
    /// `BackgroundThread` takes no stand-in.
    [[nodiscard]] Queue for_any_thread() const;

    /// CUDA bars the legacy default stream while a stream that waits for it is being captured. This
    /// then gives a stand-in that is in order with it; and always on a `BackgroundThread`, which
    /// cannot know when a capture will begin. Any other queue stays as it is.
    [[nodiscard]] Queue beside_captures() const;

    /// Throws `Capturing` while work on the stream would enter a CUDA graph, or spoil one.
    void require_no_capture() const;

    /// `beside_captures`, for work that is about to be queued. Throws `Capturing`.
    [[nodiscard]] Queue outside_captures() const;

    /// Waits, counted, until the work queued so far is done.
    void synchronize() const;

    friend bool operator==(const Queue&, const Queue&) = default;
};

/// A `misuse` that passes by itself, when the capture ends.
class Capturing : public PassingError {
public:
    Capturing();
};

/// Marks, while it lives, a thread that uses the user's streams at moments of its own choosing.
class BackgroundThread {
public:
    explicit BackgroundThread(bool is_one = true);
    ~BackgroundThread();
    BackgroundThread(const BackgroundThread&) = delete;
    BackgroundThread& operator=(const BackgroundThread&) = delete;

    [[nodiscard]] static bool is_this_one();

private:
    bool was_one_;
};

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

/// An `OwnedQueue` that is made at need, and follows its user from one context to another.
class QueueOnDemand {
public:
    /// Gives the CPU's queue back as it is.
    [[nodiscard]] Queue in(const Queue& beside);

private:
    std::optional<OwnedQueue> owned_;
};

}  // namespace lightwell::core
