#include "core/queue.hpp"

#include "core/counting.hpp"
#include "core/cuda/operations.hpp"
#include "core/errors.hpp"
#include "core/opencl/operations.hpp"

namespace lightwell::core {
namespace {

void refuse_opencl(DeviceKind kind) {
    if (kind == DeviceKind::opencl) {
        fail(ErrorKind::invalid_argument,
             "OpenCL's memory has no address, so only CUDA or the CPU will do here; bring an "
             "OpenCL array over with opencl::Bridge");
    }
}

}  // namespace

Queue Queue::on(Device device) {
    refuse_opencl(device.kind);
    return device.kind == DeviceKind::cuda ? cuda::default_queue(device.index) : Queue{};
}

Queue Queue::of(Stream stream, Device fallback) {
    refuse_opencl(stream.kind());
    return stream.kind() == DeviceKind::cuda
               ? cuda::queue_of_stream(stream.cuda_handle(), fallback.index)
               : Queue{};
}

Queue Queue::of_any(Stream stream, Device fallback) {
    return stream.kind() == DeviceKind::opencl ? core::opencl::queue_of(stream.opencl_handle())
                                               : of(stream, fallback);
}

Queue Queue::of(const ArrayView& view) {
    refuse_opencl(view.stream.kind());
    if (view.stream.kind() == DeviceKind::cuda) {
        return cuda::queue_of_array(view);
    }
    if (cuda::is_device_only(view.data)) {
        fail(ErrorKind::invalid_argument,
             "the array is in CUDA memory, but its view names no CUDA stream; set its stream to "
             "the one that produces it, or to Stream::cuda() for the default stream");
    }
    return {};
}

Queue Queue::for_any_thread() const {
    constexpr std::uintptr_t per_thread_default = 2;
    const bool is_per_thread = reinterpret_cast<std::uintptr_t>(handle) == per_thread_default;
    return {device, context, is_per_thread ? nullptr : handle, opencl};
}

void Queue::require_no_capture() const {
    if (is_cuda() && handle != nullptr && cuda::is_capturing(*this)) {
        fail(ErrorKind::misuse,
             "the array's stream is being captured into a CUDA graph; update the figure outside "
             "the capture");
    }
}

bool ignore_other_threads_captures() {
    return cuda::relax_capture_mode();
}

void Queue::synchronize() const {
    if (is_cuda()) {
        count_host_wait();
        cuda::synchronize(*this);
    } else if (is_opencl()) {
        count_host_wait();
        core::opencl::finish(opencl);
    }
}

OwnedQueue::OwnedQueue(const Queue& beside) : queue_(beside) {
    if (queue_.is_cuda()) {
        queue_.handle = cuda::create_stream(queue_.context);
    } else if (queue_.is_opencl()) {
        queue_.opencl.handle = opencl::create_queue(beside.opencl);
        queue_.opencl.is_out_of_order = false;
    }
}

OwnedQueue::~OwnedQueue() {
    if (queue_.is_cuda()) {
        cuda::destroy_stream(queue_.context, queue_.handle);
    } else if (queue_.is_opencl()) {
        opencl::release(queue_.opencl.handle);
    }
}

}  // namespace lightwell::core
