#include "share/object/ring_inlet.hpp"

#include <utility>

#include "core/errors.hpp"
#include "core/trace.hpp"

namespace lightwell::share {

RingInlet::RingInlet(const gl::Context& context, std::shared_ptr<RingLedger> ledger, int slot)
    : SharedObject(gl::ContextState::of(context)),
      keeps_group_(context),
      ledger_(std::move(ledger)),
      slot_(slot) {}

void RingInlet::open(const std::shared_ptr<RingBuffer>& buffer, std::int64_t bytes,
                     const core::Queue& queue, const RingQueue& own_queue) {
    const core::TraceRange range("map without a context");
    is_undelivered_ = false;
    if (const auto direct = buffer != nullptr ? buffer->borrow(bytes, queue) : std::nullopt) {
        borrowed_ = buffer;
        buffer->note_route();
        ++frames_without_stand_in_;
        return begin_mapping(*direct);
    }
    if (stand_in_ == nullptr || !stand_in_->suits(bytes, own_queue)) {
        const bool grows = std::exchange(stand_in_, nullptr) != nullptr;
        stand_in_ = std::make_unique<RingStandIn>(own_queue, grows ? bytes + bytes / 4 : bytes);
    }
    frames_without_stand_in_ = 0;
    const Request request{.access = Access::overwrite, .bytes = bytes};
    begin_mapping({stand_in_.get(), queue, request, stand_in_->enter_compute(queue, request), {}});
}

void RingInlet::finish(bool finished) {
    const core::TraceRange range("unmap without a context");
    const std::shared_ptr<RingBuffer> buffer = std::move(borrowed_);
    end_mapping();
    try {
        if (buffer != nullptr) {
            buffer->give_back(use());
        } else {
            stand_in_->leave_compute(use().queue, use().request);
            is_undelivered_ = finished;
        }
    } catch (...) {
        ledger_->publish(slot_, false, false);
        throw;
    }
    ledger_->publish(slot_, finished, buffer != nullptr && buffer->is_ready());
}

void RingInlet::unmap() {
    if (gl::drivers_are_gone()) {
        broken(Rule::object_closed, label());
    }
    finish(true);
}

void RingInlet::abandon() noexcept {
    if (!gl::drivers_are_gone()) {
        core::warn_on_failure([&] { finish(!is_unwinding()); });
    }
}

RingStandIn* RingInlet::take_undelivered() {
    return std::exchange(is_undelivered_, false) ? stand_in_.get() : nullptr;
}

void RingInlet::tidy() {
    if (stand_in_ != nullptr && frames_without_stand_in_ >= frames_until_tidy_) {
        stand_in_ = nullptr;
        frames_until_tidy_ *= 16;
    }
}

}  // namespace lightwell::share
