#include "core/queue.hpp"

#include "core/counting.hpp"
#include "core/cuda/operations.hpp"
#include "core/errors.hpp"

namespace lightwell::core {

Queue Queue::on(Device device) {
    return device.kind == DeviceKind::cuda ? cuda::default_queue(device.index) : Queue{};
}

Queue Queue::of(Stream stream, Device fallback) {
    return stream.kind() == DeviceKind::cuda
               ? cuda::queue_of_stream(stream.cuda_handle(), fallback.index)
               : Queue{};
}

Queue Queue::of(const ArrayView& view) {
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
    return {device, context, is_per_thread ? nullptr : handle};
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
    }
}

OwnedQueue::OwnedQueue(const Queue& beside) : queue_(beside) {
    if (queue_.is_cuda()) {
        queue_.handle = cuda::create_stream(queue_.context);
    }
}

OwnedQueue::~OwnedQueue() {
    if (queue_.is_cuda()) {
        cuda::destroy_stream(queue_.context, queue_.handle);
    }
}

}  // namespace lightwell::core
