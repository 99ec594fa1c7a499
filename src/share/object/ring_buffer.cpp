#include "share/object/ring_buffer.hpp"

#include <utility>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "share/object/handoff.hpp"

namespace lightwell::share {

RingBuffer::RingBuffer(BufferStorage storage, const ShareOptions& options,
                       std::shared_ptr<RingLedger> ledger)
    : BufferObject(std::move(storage), options,
                   options.lasting_memory ? BufferRole::lasting : BufferRole::ring_slot),
      ledger_(std::move(ledger)) {}

std::string RingBuffer::label() const {
    return fmt::format("the ring's buffer {}", gl_name());
}

void RingBuffer::dedicate(const core::Queue& queue) {
    const Link& link = link_to(queue);
    report_ = std::make_shared<RouteReport>(link.report);
    made_for_ = queue;
    attachment_ = link.attachment.get();
    has_semaphores_ = gate() != nullptr && gate()->has_independent_halves();
}

bool RingBuffer::fits(std::int64_t bytes) const {
    return size() >= bytes && size() / 4 <= bytes;
}

bool RingBuffer::suits(std::int64_t bytes, const core::Queue& queue) const {
    return fits(bytes) && !is_lost() && holder_ != Holder::nobody &&
           queue.device == made_for_.device && queue.shares_memory_with(made_for_);
}

void RingBuffer::note_route() const {
    ledger_->note_route(report_, made_for_.device);
}

void RingBuffer::act(void (*half)(Gate::Group)) {
    if (Gate* only = gate(); only != nullptr && holder_ != Holder::nobody) {
        follow_gl_work();
        half({&only, 1});
    }
}

void RingBuffer::offer() {
    if (is_with_gl()) {
        act(Gate::offer);
    }
}

void RingBuffer::resume() {
    follow_gl_work();
    act(Gate::resume);
    note_gl_work();
}

void RingBuffer::make_ready(const RingQueue& queue) {
    if (is_ready()) {
        return;
    }
    queue_ = queue;
    if (has_semaphores_) {
        link_to(queue->get());
        resume();  // For a frame that was never taken.
        act(Gate::offer);
        holder_ = Holder::ready;
        return;
    }
    SharedObject* self = this;
    const Request all = request(Access::overwrite);
    published_as_.reset();
    Handoff::map({&self, 1}, {&all, 1}, queue->get());
    holder_ = Holder::nobody;
    last_use_.record(queue->get());
    holder_ = Holder::ready;
}

void RingBuffer::collect(std::int64_t bytes) {
    if (is_with_gl() || holder_ == Holder::nobody) {
        return;
    }
    if (!has_semaphores_) {
        holder_ = Holder::nobody;
        last_use_.order_before(queue_->get());
        shorten_mapping(bytes);
        unmap();
    }
    holder_ = Holder::gl;
}

std::optional<Use> RingBuffer::borrow(std::int64_t bytes, const core::Queue& queue) {
    Holder expected = Holder::ready;
    if (!suits(bytes, queue) || !holder_.compare_exchange_strong(expected, Holder::producer)) {
        return std::nullopt;
    }
    Use frame{attachment_, queue, {.access = Access::overwrite, .bytes = bytes}, {}, identity()};
    try {
        if (has_semaphores_) {
            Gate* only = attachment_->gate();
            Gate::acquire({&only, 1}, queue);
            frame.location = attachment_->enter_compute(queue, frame.request);
            core::count_handoff();
        } else {
            last_use_.order_before(queue);
            frame.location = use().location;
        }
    } catch (...) {
        pass_from_producer(Holder::nobody);
        throw;
    }
    return frame;
}

void RingBuffer::give_back(const Use& use) {
    try {
        if (has_semaphores_) {
            Gate* only = attachment_->gate();
            attachment_->leave_compute(use.queue, use.request);
            Gate::release({&only, 1}, use.queue);
        } else {
            last_use_.record(use.queue);
        }
    } catch (...) {
        pass_from_producer(Holder::nobody);
        throw;
    }
    pass_from_producer(has_semaphores_ ? Holder::signalled : Holder::ready);
}

void RingBuffer::pass_from_producer(Holder to) {
    Holder expected = Holder::producer;
    holder_.compare_exchange_strong(expected, to);
}

void RingBuffer::require_idle() const {
    if (holder_ == Holder::producer || (is_with_gl() && is_mapped())) {
        broken(Rule::close_while_mapped, label());
    }
}

void RingBuffer::evict() noexcept {
    const Holder holder = holder_.exchange(Holder::nobody);
    if (holder == Holder::producer) {
        return;  // It began a frame just as the context closed. The memory goes with its mapping.
    }
    if (holder != Holder::gl && is_mapped()) {
        core::warn_on_failure([&] { last_use_.order_before(queue_->get()); });
        shorten_mapping(1);
    }
    BufferObject::evict();
}

void RingBuffer::on_unmapped(bool finished) noexcept {
    if (const std::optional<int> slot = std::exchange(published_as_, std::nullopt)) {
        ledger_->publish(*slot, finished, false);
    }
}

}  // namespace lightwell::share
