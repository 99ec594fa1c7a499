#include <lightwell/share/ring.hpp>

#include <algorithm>
#include <vector>

#include "core/trace.hpp"
#include "share/object/handles.hpp"
#include "share/object/ring_slot.hpp"

namespace lightwell {

class share::RingState {
public:
    using Slot = std::shared_ptr<RingSlot>;

    RingState(gl::Context context, std::int64_t size, const RingOptions& options)
        : bytes(size), slots(options.slots), context_(std::move(context)), options_(options) {}

    [[nodiscard]] core::Queue resolve(Stream stream) const {
        return newest != nullptr ? newest->resolve(stream)
                                 : share::resolve(gl::ContextState::of(context_), stream);
    }

    Mapping acquire(const core::Queue& queue, const Dims& shape) {
        gl::ContextState& context = current_state(context_, "the ring");
        offer_free_slots();
        Slot& slot = slot_to_write();
        const bool drops = slot != nullptr && slot->frame.is_waiting;
        std::erase_if(spares_, [&](const Slot& spare) { return !suits(spare, queue); });
        const bool renews = !suits(slot, queue);
        if (renews && spares_.empty()) {
            make_spares(context, queue, slot);
        }
        const Slot target = renews ? spares_.back() : slot;
        Mapping mapping;
        Handles::map(mapping, target, {.access = Access::overwrite, .bytes = bytes}, queue);
        if (renews) {
            spares_.pop_back();
        }
        if (slot == shown_) {
            shown_ = nullptr;
        }
        slot = newest = target;
        slot->frame = {next_number_++, bytes, shape};
        dropped += drops ? 1 : 0;
        return mapping;
    }

    RingFrame take(bool latest) {
        const core::TraceRange range("take ring frame");
        current_state(context_, "the ring");
        RingFrame frame;
        while (const Slot* next = oldest_waiting()) {
            if (frame.is_new_ && !latest) {
                break;
            }
            dropped += frame.is_new_ ? 1 : 0;
            frame.is_new_ = true;
            shown_ = *next;
            shown_->frame.is_waiting = false;
        }
        if (shown_ != nullptr && !shown_->is_lost()) {
            // Before the wait for this frame, so that compute need not wait for it too.
            offer_free_slots();
            shown_->resume();
            ++shown_->readers;
            frame.slot_ = shown_;
        }
        return frame;
    }

    template <class Predicate>
    [[nodiscard]] int count(const Predicate& predicate) const {
        if (gl::ContextState& context = gl::ContextState::of(context_); context.is_current()) {
            context.catch_up();
        }
        return static_cast<int>(std::ranges::count_if(slots, predicate));
    }

    std::int64_t bytes;
    std::vector<Slot> slots;  ///< Null until a spare moves in.
    Slot newest;
    std::uint64_t dropped = 0;

private:
    void offer_free_slots() const {
        for (const Slot& slot : slots) {
            if (slot != nullptr && slot != shown_ && slot->is_free()) {
                slot->offer();
            }
        }
    }

    /// Null if there is none, or an earlier frame is still being written.
    [[nodiscard]] const Slot* oldest_waiting() const {
        const Slot* oldest = nullptr;
        for (const Slot& slot : slots) {
            if (slot != nullptr && (slot->frame.is_waiting || slot->is_mapped()) &&
                (oldest == nullptr || slot->frame.number < (*oldest)->frame.number)) {
                oldest = &slot;
            }
        }
        return oldest != nullptr && !(*oldest)->is_mapped() ? oldest : nullptr;
    }

    /// The slot that OpenGL finished with longest ago. The frame on show goes last of the free.
    Slot& slot_to_write() {
        enum Rank : std::uint8_t { unused, free, on_show, droppable, busy };
        const auto rank = [&](const Slot& slot) -> std::pair<Rank, std::uint64_t> {
            if (slot == nullptr) {
                return {unused, 0};
            }
            if (slot->is_free()) {
                return {slot == shown_ ? on_show : free, slot->frame.number};
            }
            return {slot->frame.is_waiting && options_.drop_when_full ? droppable : busy,
                    slot->frame.number};
        };
        Slot& best = *std::ranges::min_element(slots, {}, rank);
        if (rank(best).first == busy) {
            broken(Rule::ring_full, "the ring", fmt::format("of {}", slots.size()));
        }
        return best;
    }

    [[nodiscard]] bool fits(const Slot& slot) const {
        return slot != nullptr && slot->size() >= bytes && slot->size() / 4 <= bytes;
    }

    [[nodiscard]] bool suits(const Slot& slot, const core::Queue& queue) const {
        return fits(slot) && !slot->is_lost() && slot->can_serve(queue) &&
               slot->made_for == queue.device.kind;
    }

    /// A new size is paid for in one frame. Another device renews only `next`, as producers may
    /// take turns.
    void make_spares(gl::ContextState& context, const core::Queue& queue, const Slot& next) {
        if (fits(next)) {
            return make_spare(context, queue);
        }
        for (Slot& slot : slots) {
            if (!fits(slot)) {
                if (slot != nullptr && slot != shown_ && slot->is_free()) {
                    slot = nullptr;  // First, to make room.
                }
                make_spare(context, queue);
            }
        }
    }

    void make_spare(gl::ContextState& context, const core::Queue& queue) {
        // Room to grow, or dragging a window's corner would allocate for every frame.
        BufferStorage storage(context);
        storage.allocate(newest != nullptr ? bytes + bytes / 4 : bytes);
        const BufferRole role =
            options_.share.lasting_memory ? BufferRole::lasting : BufferRole::ring_slot;
        Slot spare =
            context.admit(std::make_unique<RingSlot>(std::move(storage), options_.share, role));
        spare->link_to(queue);
        spare->made_for = queue.device.kind;
        spares_.push_back(std::move(spare));
    }

    gl::Context context_;
    RingOptions options_;
    Slot shown_;
    /// Storage that is ready, for the slots that have none or the wrong one.
    std::vector<Slot> spares_;
    std::uint64_t next_number_ = 0;
};

namespace {

const share::RingSlot& held(const std::shared_ptr<share::RingSlot>& slot) {
    if (slot == nullptr) {
        share::broken(Rule::use_after_unmap, "an empty ring frame");
    }
    slot->require_open();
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
    return held(slot_).gl_name();
}

std::int64_t RingFrame::size() const {
    return held(slot_).frame.bytes;
}

const Dims& RingFrame::shape() const {
    return held(slot_).frame.shape;
}

std::uint64_t RingFrame::number() const {
    return held(slot_).frame.number;
}

void RingFrame::hand_back() noexcept {
    if (slot_ != nullptr) {
        --slot_->readers;
        slot_ = nullptr;
    }
}

Ring Ring::create(const gl::Context& context, std::int64_t bytes, const RingOptions& options) {
    share::check_buffer_size(bytes);
    if (options.slots < 1 || options.slots > 64) {
        core::fail(ErrorKind::invalid_argument, "a ring has from 1 to 64 slots, not {}",
                   options.slots);
    }
    share::current_state(context, "a new ring");
    Ring ring;
    ring.state_ = std::make_shared<share::RingState>(context, bytes, options);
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

RingFrame Ring::take_next() {
    return state().take(false);
}

RingFrame Ring::take_latest() {
    return state().take(true);
}

void Ring::resize(std::int64_t bytes) {
    share::check_buffer_size(bytes);
    state().bytes = bytes;
}

std::int64_t Ring::size() const {
    return state().bytes;
}

int Ring::free_slots() const {
    return state().count([](const auto& slot) { return slot == nullptr || slot->is_free(); });
}

int Ring::waiting_frames() const {
    return state().count(
        [](const auto& slot) { return slot != nullptr && slot->frame.is_waiting; });
}

std::uint64_t Ring::dropped_frames() const {
    return state().dropped;
}

Route Ring::route() const {
    return state().newest != nullptr ? state().newest->report().route : Route::undecided;
}

RouteReport Ring::route_report() const {
    return state().newest != nullptr ? state().newest->report() : RouteReport{};
}

}  // namespace lightwell
