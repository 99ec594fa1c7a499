#include "core/queue.hpp"

#include <utility>

#include "core/counting.hpp"
#include "core/cuda/operations.hpp"
#include "core/errors.hpp"
#include "core/opencl/operations.hpp"

namespace lightwell::core {
namespace {

// CU_STREAM_LEGACY and CU_STREAM_PER_THREAD.
constexpr std::uintptr_t legacy_default = 1;
constexpr std::uintptr_t per_thread_default = 2;

thread_local bool is_background = false;

std::uintptr_t number_of(const CUstream_st* stream) {
    return reinterpret_cast<std::uintptr_t>(stream);
}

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
    if (number_of(handle) != legacy_default && number_of(handle) != per_thread_default) {
        return *this;
    }
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto* legacy = reinterpret_cast<CUstream_st*>(legacy_default);
    return {device, context, number_of(handle) == per_thread_default ? legacy : nullptr};
}

Queue Queue::beside_captures() const {
    const bool needs_stand_in =
        is_cuda() && number_of(handle) <= legacy_default &&
        ((is_background && handle == nullptr) || cuda::capture_of(*this) == cuda::Capture::bars_it);
    return needs_stand_in ? Queue{device, context, cuda::stand_in_for_default(context)} : *this;
}

void Queue::require_no_capture() const {
    if (is_cuda() && cuda::capture_of(*this) != cuda::Capture::none) {
        throw Capturing();
    }
}

Queue Queue::outside_captures() const {
    if (!is_cuda() || (!is_background && cuda::capture_of(*this) == cuda::Capture::none)) {
        return *this;
    }
    const Queue usable = beside_captures();
    usable.require_no_capture();
    return usable;
}

Capturing::Capturing()
    : PassingError(
          ErrorKind::misuse,
          "the array's stream is being captured into a CUDA graph; update the figure outside "
          "the capture") {}

BackgroundThread::BackgroundThread(bool is_one) : was_one_(std::exchange(is_background, is_one)) {}

BackgroundThread::~BackgroundThread() {
    is_background = was_one_;
}

bool BackgroundThread::is_this_one() {
    return is_background;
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

Queue QueueOnDemand::in(const Queue& beside) {
    if (!beside.is_cuda()) {
        return beside;
    }
    if (!owned_ || !owned_->get().shares_memory_with(beside)) {
        owned_.emplace(beside);
    }
    return owned_->get();
}

}  // namespace lightwell::core
