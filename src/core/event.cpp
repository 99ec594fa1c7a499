#include "core/event.hpp"

#include <utility>

#include "core/counting.hpp"
#include "core/cuda/operations.hpp"
#include "core/opencl/operations.hpp"

namespace lightwell::core {

Event::~Event() {
    destroy();
}

void Event::record(const Queue& queue) {
    if (queue.context != context_ || opencl_ != nullptr) {
        destroy();
    }
    if (queue.is_opencl()) {
        opencl_ = opencl::mark(queue.opencl);
    }
    if (!queue.is_cuda()) {
        return;
    }
    if (handle_ == nullptr) {
        handle_ = cuda::create_event(queue.context, timing_ == Timing::on);
        context_ = queue.context;
    }
    cuda::record_event(queue, handle_);
    is_on_default_stream_ = queue.handle == nullptr;
}

void Event::order_before(const Queue& queue) const {
    if (opencl_ != nullptr && !(queue.is_opencl() && opencl::wait_for(queue.opencl, opencl_))) {
        count_host_wait();
        opencl::wait_for(opencl_);
    }
    // A context that was destroyed took its work with it, and the event too.
    if (handle_ == nullptr || (queue.context != context_ && !cuda::is_alive(context_))) {
        return;
    }
    if (is_on_default_stream_ && queue.context == context_ && queue.handle == nullptr) {
        return;
    }
    if (queue.is_cuda()) {
        cuda::wait_for_event(queue, handle_);
    } else {
        count_host_wait();
        cuda::synchronize_event(context_, handle_);
    }
}

bool Event::is_done() const {
    if (opencl_ != nullptr) {
        return opencl::is_done(opencl_);
    }
    return handle_ == nullptr || cuda::is_event_done(context_, handle_);
}

double Event::seconds_since(const Event& earlier) const {
    return cuda::seconds_between(context_, earlier.handle_, handle_);
}

void Event::destroy() noexcept {
    opencl::release(std::exchange(opencl_, nullptr));
    if (handle_ != nullptr) {
        cuda::destroy_event(context_, std::exchange(handle_, nullptr));
    }
}

void order_queues(const Queue& earlier, const Queue& later) {
    if (earlier != later) {
        Event event;
        event.record(earlier.beside_captures());
        event.order_before(later.beside_captures());
    }
}

}  // namespace lightwell::core
