#include "share/object/ring_ledger.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "share/route/rules.hpp"

namespace lightwell::share {

RingLedger::RingLedger(int slots, std::int64_t bytes, bool drop_when_full)
    : drop_when_full_(drop_when_full), entries_(slots), bytes_(bytes) {}

void RingLedger::require_open() const {
    if (is_closed_) {
        broken(Rule::object_closed, "the ring");
    }
}

RingLedger::Lock RingLedger::lock_open() const {
    Lock lock(mutex_);
    require_open();
    return lock;
}

std::optional<int> RingLedger::oldest_waiting() const {
    std::optional<int> oldest;
    for (int slot = 0; slot < std::ssize(entries_); ++slot) {
        if (entries_[slot].state >= State::written &&
            (!oldest || entries_[slot].frame.number < entries_[*oldest].frame.number)) {
            oldest = slot;
        }
    }
    return oldest && entries_[*oldest].state == State::waiting ? oldest : std::nullopt;
}

/// The slot that OpenGL finished with longest ago. The frame on show goes last of the free.
int RingLedger::slot_to_write(bool prefers_ready) const {
    enum Rank : std::uint8_t { ready, nearly_ready, free, on_show, droppable, busy };
    const auto rank_of = [&](const Entry& entry) {
        if (!entry.is_free()) {
            return entry.state == State::waiting && drop_when_full_ ? droppable : busy;
        }
        if (shown_ && &entry == &entries_[*shown_]) {
            return on_show;
        }
        return !prefers_ready    ? free
               : entry.is_tended ? nearly_ready
               : entry.is_ready  ? ready
                                 : free;
    };
    const auto best = std::ranges::min_element(entries_, {}, [&](const Entry& entry) {
        return std::tuple(rank_of(entry), entry.state != State::unused, entry.frame.number);
    });
    if (rank_of(*best) == busy) {
        broken(Rule::ring_full, "the ring", fmt::format("of {}", entries_.size()));
    }
    return static_cast<int>(best - entries_.begin());
}

RingLedger::Reservation RingLedger::reserve(const Dims& shape, const RingQueue& queue) {
    Lock lock = lock_open();
    int slot = slot_to_write(queue != nullptr);
    if (entries_[slot].is_tended) {
        core::count_host_wait();
    }
    while (entries_[slot].is_tended) {
        changed_.wait(lock);
        require_open();
        slot = slot_to_write(queue != nullptr);
    }
    if (queue != queue_) {
        queue_ = queue;
        forget_readiness();
    }
    Entry& entry = entries_[slot];
    const Reservation reservation{slot, {next_number_++, bytes_, shape}, entry, shown_ == slot};
    dropped_ += entry.state == State::waiting ? 1 : 0;
    if (reservation.was_shown) {
        shown_.reset();
    }
    entry = {
        .state = State::written, .frame = reservation.frame, .writer = std::this_thread::get_id()};
    return reservation;
}

void RingLedger::cancel(const Reservation& reservation, bool is_intact) {
    const Lock lock(mutex_);
    Entry& entry = entries_[reservation.slot];
    entry = reservation.before;
    entry.is_ready = false;
    if (!is_intact) {
        entry.state = State::free;
    } else if (entry.state == State::waiting) {
        --dropped_;
    } else if (reservation.was_shown && !shown_) {
        shown_ = reservation.slot;
    }
    if (next_number_ == reservation.frame.number + 1) {
        --next_number_;
    }
    changed_.notify_all();
}

void RingLedger::publish(int slot, bool finished, bool is_ready) {
    {
        const Lock lock(mutex_);
        entries_[slot].state = finished ? State::waiting : State::free;
        entries_[slot].is_ready = is_ready;
    }
    changed_.notify_all();
}

RingLedger::Taken RingLedger::take(bool latest) {
    const Lock lock = lock_open();
    Taken taken;
    while (const std::optional<int> next = oldest_waiting()) {
        if (taken.is_new && !latest) {
            break;
        }
        dropped_ += taken.is_new ? 1 : 0;
        taken.is_new = true;
        shown_ = next;
        entries_[*next].state = State::free;
    }
    if (shown_) {
        Entry& entry = entries_[*shown_];
        ++entry.readers;
        entry.is_ready = false;
        taken.slot = shown_;
        taken.frame = entry.frame;
    }
    taken.chores = claim_chores();
    changed_.notify_all();
    return taken;
}

RingLedger::Chores RingLedger::hand_back(int slot, bool can_tend) {
    const Lock lock(mutex_);
    --entries_[slot].readers;
    changed_.notify_all();
    if (!can_tend || queue_ == nullptr || is_closed_) {
        return {};
    }
    if (shown_ == slot && entries_[slot].readers == 0 && oldest_waiting()) {
        shown_.reset();  // No take will give it again.
    }
    return claim_chores();
}

void RingLedger::lose(int slot) {
    const Lock lock(mutex_);
    --entries_[slot].readers;
    shown_.reset();
    ++dropped_;
    changed_.notify_all();
}

RingLedger::Chores RingLedger::claim_chores() {
    Chores chores{{}, bytes_, queue_};
    for (int slot = 0; slot < std::ssize(entries_); ++slot) {
        Entry& entry = entries_[slot];
        if (entry.is_free() && shown_ != slot && !entry.is_ready && !entry.is_tended) {
            entry.is_tended = true;
            chores.slots.set(slot);
        }
    }
    return chores;
}

RingLedger::Chores RingLedger::chores_before_writing() {
    const Lock lock = lock_open();
    queue_ = nullptr;
    forget_readiness();
    return claim_chores();
}

void RingLedger::tended(const Slots& slots, const Slots& ready) {
    {
        const Lock lock(mutex_);
        for (std::size_t slot = 0; slot < entries_.size(); ++slot) {
            if (slots[slot]) {
                entries_[slot].is_tended = false;
                entries_[slot].is_ready = ready[slot];
            }
        }
    }
    changed_.notify_all();
}

void RingLedger::stop_making_ready() {
    const Lock lock(mutex_);
    queue_ = nullptr;
}

void RingLedger::start_making_ready(const RingQueue& queue) {
    const Lock lock(mutex_);
    queue_ = queue;
}

bool RingLedger::has_slot_ready_for(const RingQueue& queue) const {
    const Lock lock(mutex_);
    return queue == queue_ && std::ranges::any_of(entries_, [](const Entry& entry) {
               return entry.is_free() && entry.is_ready;
           });
}

void RingLedger::forget_readiness() {
    for (Entry& entry : entries_) {
        entry.is_ready = false;
    }
}

template <class Condition>
bool RingLedger::wait_until(Seconds patience, const Condition& condition) {
    Lock lock(mutex_);
    const auto is_over = [&] { return is_closed_ || condition(); };
    const bool has_come =
        patience > Seconds::zero() ? changed_.wait_for(lock, patience, is_over) : is_over();
    require_open();
    return has_come;
}

bool RingLedger::wait_for_frame(Seconds patience) {
    return wait_until(patience, [&] { return oldest_waiting().has_value(); });
}

bool RingLedger::wait_for_slot(Seconds patience, bool spare_shown) {
    return wait_until(patience, [&] {
        const bool spares =
            spare_shown && shown_ && entries_[*shown_].is_free() && oldest_waiting();
        return std::ranges::count_if(entries_, &Entry::is_free) > (spares ? 1 : 0);
    });
}

void RingLedger::close(bool mappings_last) {
    const Lock lock(mutex_);
    const auto is_written_here = [](const Entry& entry) {
        return entry.state == State::written && entry.writer == std::this_thread::get_id();
    };
    if (mappings_last && !is_closed_ && std::ranges::any_of(entries_, is_written_here)) {
        broken(Rule::close_while_mapped, "the ring");
    }
    is_closed_ = true;
    queue_ = nullptr;
    changed_.notify_all();
}

void RingLedger::resize(std::int64_t bytes) {
    const Lock lock = lock_open();
    if (std::exchange(bytes_, bytes) != bytes) {
        forget_readiness();
    }
}

std::int64_t RingLedger::bytes() const {
    const Lock lock(mutex_);
    return bytes_;
}

RingLedger::Counts RingLedger::counts() const {
    const Lock lock(mutex_);
    if (is_closed_) {
        return {.dropped = dropped_};
    }
    return {static_cast<int>(std::ranges::count_if(entries_, &Entry::is_free)),
            static_cast<int>(std::ranges::count(entries_, State::waiting, &Entry::state)),
            dropped_};
}

bool RingLedger::serves_another_thread() const {
    const Lock lock(mutex_);
    return queue_ != nullptr;
}

void RingLedger::note_route(const std::shared_ptr<const RouteReport>& report, Device device) {
    const Lock lock(mutex_);
    report_ = report;
    cuda_device_ = device.kind == DeviceKind::cuda ? std::optional(device) : std::nullopt;
}

std::shared_ptr<const RouteReport> RingLedger::route_report() const {
    const Lock lock(mutex_);
    return report_;
}

std::optional<Device> RingLedger::cuda_device() const {
    const Lock lock(mutex_);
    return cuda_device_;
}

}  // namespace lightwell::share
