#include <lightwell/share/ring.hpp>

#include "core/errors.hpp"
#include "share/object/handles.hpp"
#include "share/object/ring_state.hpp"

namespace lightwell {
namespace {

const share::RingSlot& held(const std::shared_ptr<share::RingSlot>& slot) {
    if (slot == nullptr) {
        share::broken(Rule::use_after_unmap, "an empty ring frame");
    }
    slot->buffer->require_open();
    return *slot;
}

}  // namespace

RingFrame& RingFrame::operator=(RingFrame&& other) noexcept {
    RingFrame taken(std::move(other));
    std::swap(slot_, taken.slot_);
    is_new_ = taken.is_new_;
    return *this;
}

std::uint32_t RingFrame::gl_name() const {
    const share::RingBuffer& buffer = *held(slot_).buffer;
    if (buffer.context().is_current()) {
        buffer.enter();  // It may have been taken in another context.
    }
    return buffer.gl_name();
}

std::int64_t RingFrame::size() const {
    return held(slot_).taken.bytes;
}

const Dims& RingFrame::shape() const {
    return held(slot_).taken.shape;
}

std::uint64_t RingFrame::number() const {
    return held(slot_).taken.number;
}

void RingFrame::hand_back() noexcept {
    const std::shared_ptr<share::RingSlot> slot = std::move(slot_);
    if (slot == nullptr || gl::drivers_are_gone()) {
        return;
    }
    if (const auto ring = slot->ring.lock()) {
        core::warn_on_failure([&] { ring->hand_back(*slot); });
    }
}

Ring Ring::create(const gl::Context& context, std::int64_t bytes, const RingOptions& options) {
    share::check_buffer_size(bytes);
    if (options.slots < 1 || options.slots > share::max_ring_slots) {
        core::fail(ErrorKind::invalid_argument, "a ring has from 1 to {} slots, not {}",
                   share::max_ring_slots, options.slots);
    }
    share::current_state(context, "a new ring");
    Ring ring;
    ring.state_ = share::RingState::create(context, bytes, options);
    return ring;
}

share::RingState& Ring::state() const {
    if (state_ == nullptr) {
        share::broken(Rule::object_closed, "a moved-from ring");
    }
    return *state_;
}

Mapping Ring::acquire(Stream stream, const Dims& shape) {
    return state().acquire(state().resolve(stream), shape);
}

Mapping share::acquire(Ring& ring, const core::Queue& queue, const Dims& shape) {
    return Handles::state(ring).acquire(queue, shape);
}

Mapping share::acquire_between_takes(Ring& ring, const core::Queue& queue, const Dims& shape) {
    return Handles::state(ring).acquire_between_takes(queue, shape);
}

RingFrame Ring::take_next() {
    return state().take(false);
}

RingFrame Ring::take_latest() {
    return state().take(true);
}

bool Ring::wait_for_slot(std::chrono::duration<double> timeout) const {
    return state().wait_for_slot(timeout);
}

bool Ring::wait_for_frame(std::chrono::duration<double> timeout) const {
    return state().wait_for_frame(timeout);
}

void Ring::resize(std::int64_t bytes) {
    share::check_buffer_size(bytes);
    state().ledger().resize(bytes);
}

void Ring::close() {
    state().close();
}

std::int64_t Ring::size() const {
    return state().ledger().bytes();
}

int Ring::free_slots() const {
    return state().counts().free;
}

int Ring::waiting_frames() const {
    return state().counts().waiting;
}

std::uint64_t Ring::dropped_frames() const {
    return state().ledger().counts().dropped;
}

Route Ring::route() const {
    const auto report = state().ledger().route_report();
    return report != nullptr ? report->route : Route::undecided;
}

RouteReport Ring::route_report() const {
    const auto report = state().ledger().route_report();
    return report != nullptr ? *report : RouteReport{};
}

}  // namespace lightwell
