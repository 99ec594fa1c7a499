#include "share/object/ring_state.hpp"

#include <algorithm>
#include <cmath>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "core/trace.hpp"
#include "share/object/handles.hpp"

namespace lightwell::share {
namespace {

using namespace std::chrono_literals;

/// Nothing wakes a waiter when the context closes, or a mapping is left for it to end.
constexpr RingState::Seconds longest_sleep = 10ms;

/// How long a producer waits for a take to free a slot, before it settles for the one on show,
/// which costs a copy.
constexpr RingState::Seconds patience_for_a_take = 50ms;

bool fits(const RingSlot& slot, std::int64_t bytes) {
    return slot.buffer != nullptr && slot.buffer->fits(bytes);
}

bool suits(const RingSlot& slot, std::int64_t bytes, const core::Queue& queue) {
    return slot.buffer != nullptr && slot.buffer->suits(bytes, queue);
}

/// Gives claimed slots back to the ledger, whatever happens to them.
class Tending {
public:
    Tending(RingLedger& ledger, const RingLedger::Slots& slots) : ledger_(ledger), slots_(slots) {}
    ~Tending() {
        if (slots_.any()) {
            ledger_.tended(slots_, ready);
        }
    }
    Tending(const Tending&) = delete;
    Tending& operator=(const Tending&) = delete;

    RingLedger::Slots ready;

private:
    RingLedger& ledger_;
    RingLedger::Slots slots_;
};

}  // namespace

std::shared_ptr<RingState> RingState::create(const gl::Context& context, std::int64_t bytes,
                                             const RingOptions& options) {
    auto ring = std::make_shared<RingState>(context, bytes, options);
    for (int index = 0; index < options.slots; ++index) {
        ring->slots_.push_back(std::make_shared<RingSlot>(RingSlot{
            index, ring, nullptr, std::make_shared<RingInlet>(context, ring->ledger_, index), {}}));
    }
    return ring;
}

RingState::RingState(gl::Context context, std::int64_t bytes, const RingOptions& options)
    : context_(std::move(context)),
      options_(options),
      ledger_(std::make_shared<RingLedger>(options.slots, bytes, options.drop_when_full)) {}

RingLedger& RingState::ledger() const {
    if (gl::is_forked_child()) {
        broken(Rule::object_closed, "the ring");
    }
    return *ledger_;
}

void RingState::catch_up() const {
    if (group().is_current()) {
        group().enter();
    } else if (group().is_closed() || gl::drivers_are_gone()) {
        broken(Rule::object_closed, "the ring");
    }
}

RingLedger::Counts RingState::counts() const {
    if (group().is_current()) {
        group().catch_up();
    }
    return ledger().counts();
}

core::Queue RingState::resolve(Stream stream) const {
    const std::optional<Device> device = ledger().cuda_device();
    return device ? core::Queue::of_any(stream, *device) : share::resolve(group(), stream);
}

Mapping RingState::acquire(const core::Queue& queue, const Dims& shape) {
    return group().is_current() ? acquire_with_context(queue, shape)
                                : acquire_without_context(queue, shape);
}

Mapping RingState::acquire_with_context(const core::Queue& queue, const Dims& shape) {
    const gl::Turn turn = enter(group(), "the ring");
    tend(ledger_->chores_before_writing());
    const RingLedger::Reservation reserved = ledger_->reserve(shape, nullptr);
    const std::int64_t bytes = reserved.frame.bytes;
    RingSlot& slot = *slots_[reserved.slot];
    const bool is_intact = slot.inlet->take_undelivered() == nullptr &&
                           (slot.buffer == nullptr || slot.buffer->is_with_gl());
    try {
        if (slot.buffer != nullptr) {
            slot.buffer->collect(1);
        }
        drop_unsuitable_spares(bytes, queue);
        const bool renews = !suits(slot, bytes, queue);
        if (renews && spares_.empty()) {
            make_spares(bytes, queue, slot);
        }
        const BufferPtr target = renews ? spares_.back() : slot.buffer;
        Mapping mapping;
        Handles::map(mapping, target, {.access = Access::overwrite, .bytes = bytes}, queue);
        if (renews) {
            spares_.pop_back();
            slot.buffer = target;
        }
        target->publish_as(slot.index);
        target->note_route();
        return mapping;
    } catch (...) {
        ledger_->cancel(reserved, is_intact && (slot.buffer == nullptr || !slot.buffer->is_lost()));
        throw;
    }
}

Mapping RingState::acquire_between_takes(const core::Queue& queue, const Dims& shape) {
    catch_up();
    std::unique_lock lock(producers_);
    const RingQueue own = own_queue_beside(queue);
    lock.unlock();
    if (ledger_->has_slot_ready_for(own)) {
        return acquire_without_context(queue, shape);
    }
    const gl::CurrentScope scope(context_);
    Mapping mapping = acquire_with_context(queue, shape);
    ledger_->start_making_ready(own);
    return mapping;
}

const RingQueue& RingState::own_queue_beside(const core::Queue& queue) {
    if (own_queue_ == nullptr || own_queue_->get().device != queue.device ||
        !own_queue_->get().shares_memory_with(queue)) {
        own_queue_ = std::make_shared<core::OwnedQueue>(queue);
    }
    return own_queue_;
}

Mapping RingState::acquire_without_context(const core::Queue& queue, const Dims& shape) {
    catch_up();
    const std::scoped_lock lock(producers_);
    const RingLedger::Reservation reserved = ledger_->reserve(shape, own_queue_beside(queue));
    const RingSlot& slot = *slots_[reserved.slot];
    try {
        slot.inlet->open(slot.buffer, reserved.frame.bytes, queue, own_queue_);
    } catch (...) {
        ledger_->cancel(reserved, false);
        throw;
    }
    Mapping mapping;
    Handles::point(mapping, slot.inlet);
    return mapping;
}

RingFrame RingState::take(bool latest) {
    const core::TraceRange range("take ring frame");
    const gl::Turn turn = enter(group(), "the ring");
    const RingLedger::Taken taken = ledger_->take(latest);
    RingFrame frame;
    try {
        // Before the wait for this frame, so that compute need not wait for it too.
        tend(taken.chores);
        if (taken.slot) {
            const std::shared_ptr<RingSlot>& slot = slots_[*taken.slot];
            if (taken.is_new) {
                slot->taken = taken.frame;
                deliver(*slot);
            }
            slot->buffer->resume();
            frame.slot_ = slot;
            frame.is_new_ = taken.is_new;
        }
    } catch (...) {
        if (taken.slot) {
            ledger_->lose(*taken.slot);
        }
        throw;
    }
    return frame;
}

void RingState::hand_back(RingSlot& slot) {
    if (!(group().has_several_contexts() || ledger_->serves_another_thread()) ||
        !group().is_met_and_current()) {
        (void)ledger_->hand_back(slot.index, false);
        return;
    }
    const gl::Turn turn = group().take_turn();
    slot.buffer->note_gl_work();
    tend(ledger_->hand_back(slot.index, !group().is_closed()));
}

void RingState::tend(const RingLedger::Chores& chores) {
    Tending tending(*ledger_, chores.slots);
    try {
        for (std::size_t index = 0; index < slots_.size(); ++index) {
            if (!chores.slots[index]) {
                continue;
            }
            RingSlot& slot = *slots_[index];
            (void)slot.inlet->take_undelivered();
            slot.inlet->tidy();
            if (chores.queue != nullptr) {
                make_ready(slot, chores.bytes, chores.queue);
                tending.ready.set(index);
            } else if (slot.buffer != nullptr) {
                slot.buffer->offer();
            }
        }
    } catch (const Error& error) {
        if (chores.queue == nullptr) {
            throw;
        }
        // The frame in hand is sound. If the fault lasts, the take of a later one throws it.
        ledger_->stop_making_ready();
        core::warn(fmt::format("cannot prepare the ring's next slot: {}", error.what()));
    }
}

void RingState::make_ready(RingSlot& slot, std::int64_t bytes, const RingQueue& queue) {
    if (!suits(slot, bytes, queue->get())) {
        slot.buffer = nullptr;  // First, to make room.
        drop_unsuitable_spares(bytes, queue->get());
        if (spares_.empty()) {
            make_spare(bytes, queue->get());
        }
        slot.buffer = std::move(spares_.back());
        spares_.pop_back();
    }
    try {
        slot.buffer->make_ready(queue);
    } catch (...) {
        slot.buffer = nullptr;
        throw;
    }
}

void RingState::deliver(RingSlot& slot) {
    const std::int64_t bytes = slot.taken.bytes;
    if (RingStandIn* stand_in = slot.inlet->take_undelivered()) {
        make_ready(slot, bytes, stand_in->queue());
        const std::optional<Use> use = slot.buffer->borrow(bytes, stand_in->queue()->get());
        if (!use) {
            broken(Rule::object_lost, slot.buffer->label());
        }
        try {
            stand_in->copy_to(*use);
        } catch (...) {
            slot.buffer->give_back(*use);
            throw;
        }
        slot.buffer->give_back(*use);
        slot.buffer->note_route();
    }
    slot.buffer->collect(bytes);
}

void RingState::drop_unsuitable_spares(std::int64_t bytes, const core::Queue& queue) {
    std::erase_if(spares_, [&](const BufferPtr& spare) { return !spare->suits(bytes, queue); });
}

/// A new size is paid for in one frame. Another device renews only `next`, as producers may take
/// turns.
void RingState::make_spares(std::int64_t bytes, const core::Queue& queue, const RingSlot& next) {
    if (fits(next, bytes)) {
        return make_spare(bytes, queue);
    }
    const RingLedger::Slots idle = ledger_->chores_before_writing().slots;
    const Tending tending(*ledger_, idle);
    for (const auto& slot : slots_) {
        if (!fits(*slot, bytes)) {
            if (idle[slot->index]) {
                slot->buffer = nullptr;  // First, to make room.
            }
            make_spare(bytes, queue);
        }
    }
}

void RingState::make_spare(std::int64_t bytes, const core::Queue& queue) {
    // Room to grow, or dragging a window's corner would allocate for every frame.
    const bool was_resized = only_size_.value_or(bytes) != bytes;
    BufferStorage storage(group());
    storage.allocate(was_resized ? bytes + bytes / 4 : bytes);
    BufferPtr spare =
        group().admit(std::make_unique<RingBuffer>(std::move(storage), options_.share, ledger_));
    spare->dedicate(queue);
    spares_.push_back(std::move(spare));
    only_size_ = was_resized ? 0 : bytes;
}

template <class Wait>
bool RingState::wait_in_steps(Seconds timeout, const Wait& wait) const {
    if (std::isnan(timeout.count())) {
        core::fail(ErrorKind::invalid_argument, "a timeout must be a number of seconds, not nan");
    }
    const auto start = std::chrono::steady_clock::now();
    Seconds step{};
    for (bool is_counted = false;; is_counted = true) {
        catch_up();
        const Seconds waited = std::chrono::steady_clock::now() - start;
        const bool is_last = waited >= timeout;
        if (wait(is_last ? Seconds{} : std::min(step, timeout - waited), waited, is_last)) {
            return true;
        }
        if (is_last) {
            return false;
        }
        if (!is_counted) {
            core::count_host_wait();
        }
        step = longest_sleep;
    }
}

bool RingState::wait_for_slot(Seconds timeout) const {
    const bool has_context = group().is_current();
    return wait_in_steps(timeout, [&](Seconds step, Seconds waited, bool is_last) {
        return ledger_->wait_for_slot(step,
                                      !has_context && !is_last && waited < patience_for_a_take);
    });
}

bool RingState::wait_for_frame(Seconds timeout) const {
    return wait_in_steps(timeout, [&](Seconds step, Seconds /*waited*/, bool /*is_last*/) {
        return ledger_->wait_for_frame(step);
    });
}

void RingState::close() {
    if (gl::drivers_are_gone()) {
        return;
    }
    if (group().is_current()) {
        group().catch_up();
    }
    ledger_->close(!group().is_closed());
    const gl::Turn turn = group().take_turn();
    const std::scoped_lock lock(producers_);
    slots_.clear();
    spares_.clear();
    own_queue_ = nullptr;
}

}  // namespace lightwell::share
