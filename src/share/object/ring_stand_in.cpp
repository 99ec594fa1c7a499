#include "share/object/ring_stand_in.hpp"

#include "core/counting.hpp"

namespace lightwell::share {

RingStandIn::RingStandIn(RingQueue queue, std::int64_t bytes)
    : queue_(std::move(queue)), bytes_(bytes) {
    if (queue_->get().is_opencl()) {
        memory_->opencl = cl::allocate(queue_->get(), bytes);
    } else {
        memory_->addressed = core::Memory(queue_->get(), bytes);
    }
}

bool RingStandIn::suits(std::int64_t bytes, const RingQueue& queue) const {
    return queue == queue_ && bytes_ >= bytes && bytes_ / 4 <= bytes;
}

Location RingStandIn::enter_compute(const core::Queue& queue, const Request& /*request*/) {
    last_use_.order_before(queue);
    return {.data = memory_->addressed.data(), .buffer = memory_->opencl.get()};
}

void RingStandIn::leave_compute(const core::Queue& queue, const Request& /*request*/) {
    last_use_.record(queue);
}

void RingStandIn::copy_to(const Use& target) {
    const core::Queue& queue = target.queue;
    const std::int64_t bytes = target.request.bytes;
    const Location from = enter_compute(queue, target.request);
    if (queue.is_opencl()) {
        cl::copy(queue, target.location.buffer, 0, from.buffer, 0, bytes);
    } else {
        core::copy(queue, target.location.data, from.data, bytes);
    }
    leave_compute(queue, target.request);
    core::count_copied_bytes(bytes);
}

}  // namespace lightwell::share
