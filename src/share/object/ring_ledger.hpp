#pragma once

#include <bitset>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include <lightwell/share/route.hpp>

#include "core/queue.hpp"

namespace lightwell::share {

inline constexpr int max_ring_slots = 64;

/// A ring's own queue beside a producer's. OpenGL's thread cannot use the producer's, which may
/// hold later work by then, or be gone.
using RingQueue = std::shared_ptr<const core::OwnedQueue>;

struct FrameFacts {
    std::uint64_t number = 0;
    std::int64_t bytes = 0;
    Dims shape{};
};

/// Who has each slot of a ring. Any thread may call it. It calls no driver, so neither side ever
/// waits here for the other's driver; a slot's contents belong to whoever it was given to.
class RingLedger {
public:
    using Slots = std::bitset<max_ring_slots>;
    using Seconds = std::chrono::duration<double>;

    struct Entry {
        enum class State : std::uint8_t { unused, free, written, waiting };

        State state = State::unused;
        FrameFacts frame;
        int readers = 0;
        /// OpenGL's half of the next handoff is done, so a thread with no context can write it.
        bool is_ready = false;
        /// OpenGL's thread is doing that half now.
        bool is_tended = false;
        std::thread::id writer;

        [[nodiscard]] bool is_free() const { return state <= State::free && readers == 0; }
    };

    struct Reservation {
        int slot = 0;
        FrameFacts frame;
        Entry before;
        bool was_shown = false;
    };

    /// Free slots that the caller must tend, and then report with `tended`.
    struct Chores {
        Slots slots;
        std::int64_t bytes = 0;
        /// Null unless the last frame came from a thread with no context.
        RingQueue queue;
    };

    struct Taken {
        std::optional<int> slot;
        FrameFacts frame;
        bool is_new = false;
        Chores chores;
    };

    struct Counts {
        int free = 0;
        int waiting = 0;
        std::uint64_t dropped = 0;
    };

    RingLedger(int slots, std::int64_t bytes, bool drop_when_full);

    /// Gives the slot to write next, with a new frame's number. `queue` is null for a thread with
    /// a context. Throws `ring_full` or `object_closed`.
    [[nodiscard]] Reservation reserve(const Dims& shape, const RingQueue& queue);
    /// Undoes `reserve`. The slot's old frame is back only if it `is_intact`.
    void cancel(const Reservation& reservation, bool is_intact);
    /// Ends the writing. A frame that is not `finished` is never taken.
    void publish(int slot, bool finished, bool is_ready);

    /// The caller reads the slot until `hand_back`. Throws `object_closed`.
    [[nodiscard]] Taken take(bool latest);
    /// Without `can_tend` there are no chores.
    [[nodiscard]] Chores hand_back(int slot, bool can_tend);
    /// As `hand_back`, for a frame that did not reach OpenGL.
    void lose(int slot);

    /// For a producer that has a context, so no slot is made ready any more.
    [[nodiscard]] Chores chores_before_writing();
    void tended(const Slots& slots, const Slots& ready);
    /// No slot is made ready until a thread with no context has acquired one again.
    void stop_making_ready();
    /// After `chores_before_writing`: later takes make slots ready, as for a thread with no
    /// context.
    void start_making_ready(const RingQueue& queue);
    [[nodiscard]] bool has_slot_ready_for(const RingQueue& queue) const;

    // Each returns false after `patience`, and throws `object_closed`.
    [[nodiscard]] bool wait_for_frame(Seconds patience);
    /// With `spare_shown`, the slot on show does not count while a waiting frame is about to
    /// replace it.
    [[nodiscard]] bool wait_for_slot(Seconds patience, bool spare_shown);

    /// Wakes every waiter. If `mappings_last`, it throws `close_while_mapped` while the calling
    /// thread is writing a slot.
    void close(bool mappings_last);

    /// Throws `object_closed`.
    void resize(std::int64_t bytes);
    [[nodiscard]] std::int64_t bytes() const;
    [[nodiscard]] Counts counts() const;

    [[nodiscard]] bool serves_another_thread() const;

    /// The route of the buffer used last, and its device if that is a CUDA one.
    void note_route(const std::shared_ptr<const RouteReport>& report, Device device);
    [[nodiscard]] std::shared_ptr<const RouteReport> route_report() const;
    [[nodiscard]] std::optional<Device> cuda_device() const;

private:
    using Lock = std::unique_lock<std::mutex>;
    using State = Entry::State;

    [[nodiscard]] Lock lock_open() const;
    void require_open() const;
    /// Empty if there is none, or an earlier frame is still being written.
    [[nodiscard]] std::optional<int> oldest_waiting() const;
    [[nodiscard]] int slot_to_write(bool prefers_ready) const;
    [[nodiscard]] Chores claim_chores();
    void forget_readiness();
    template <class Condition>
    [[nodiscard]] bool wait_until(Seconds patience, const Condition& condition);

    const bool drop_when_full_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Entry> entries_;
    std::optional<int> shown_;
    std::int64_t bytes_;
    std::uint64_t next_number_ = 0;
    std::uint64_t dropped_ = 0;
    RingQueue queue_;
    std::shared_ptr<const RouteReport> report_;
    std::optional<Device> cuda_device_;
    bool is_closed_ = false;
};

}  // namespace lightwell::share
