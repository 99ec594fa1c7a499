#include "core/event.hpp"

#include <utility>

#include "core/counting.hpp"
#include "core/cuda/operations.hpp"

namespace lightwell::core {

Event::~Event() {
    destroy();
}

void Event::record(const Queue& queue) {
    if (queue.context != context_) {
        destroy();
    }
    if (!queue.is_cuda()) {
        return;
    }
    if (handle_ == nullptr) {
        handle_ = cuda::create_event(queue.context);
        context_ = queue.context;
    }
    cuda::record_event(queue, handle_);
}

void Event::order_before(const Queue& queue) const {
    // A context that was destroyed took its work with it, and the event too.
    if (handle_ == nullptr || (queue.context != context_ && !cuda::is_alive(context_))) {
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
    return handle_ == nullptr || cuda::is_event_done(context_, handle_);
}

void Event::destroy() noexcept {
    if (handle_ != nullptr) {
        cuda::destroy_event(context_, std::exchange(handle_, nullptr));
    }
}

}  // namespace lightwell::core
