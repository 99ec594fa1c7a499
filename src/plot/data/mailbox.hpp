#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "plot/data/parcel.hpp"

namespace lightwell::plot {

/// Carries updates from the user's thread to one that draws, so that neither waits for the other.
///
/// The host may be many frames ahead of the GPU, and a viewer takes only parcels that the GPU has
/// finished, so a few can be on their way. Updates within one frame's time share a parcel.
class Mailbox {
public:
    explicit Mailbox(std::atomic<std::uint64_t>& epoch) : epoch_(epoch) {}

    /// Calls `fill(parcel)`, which queues its work on `queue`, and records the parcel's `last_use`.
    /// Before a step whose failure would spoil what the parcel holds, it must set its `fills` to 0.
    template <class Fill>
    void post(const core::Queue& queue, const Fill& fill) {
        std::unique_ptr<Parcel> parcel = parcel_to_fill(queue);
        const int fills = parcel->fills;
        try {
            fill(*parcel);
        } catch (...) {
            put_back(std::move(parcel));
            throw;
        }
        parcel->queue = queue;
        parcel->fills = fills + 1;
        put_back(std::move(parcel));
    }

    /// An empty parcel for an update that travels with a step.
    [[nodiscard]] std::unique_ptr<Parcel> lend(const core::Queue& queue);
    /// Such an update has overtaken the parcels that were opened before its epoch.
    void drop_before(std::uint64_t epoch);

    /// The newest parcel, or the newest that is finished; null if there is none. Older ones go.
    /// For the newest it may wait for another thread's `post`.
    [[nodiscard]] std::unique_ptr<Parcel> take(bool only_finished);

    /// Undoes `take`.
    void restore(std::unique_ptr<Parcel> parcel);

    /// Whether there is room for only one parcel, and updates keep it from ever being finished.
    [[nodiscard]] bool is_starved() const;

    /// Its `last_use` must cover every read of it.
    void give_back(std::unique_ptr<Parcel> parcel);

    /// That of the oldest parcel not yet taken; empty if there is none.
    [[nodiscard]] std::optional<std::uint64_t> oldest_epoch() const;

    /// Frees the parcels that hold nothing.
    void release_spares();
    /// Frees all, and those that are given back later.
    void close();

private:
    [[nodiscard]] std::unique_ptr<Parcel> parcel_to_fill(const core::Queue& queue);
    void put_back(std::unique_ptr<Parcel> parcel);
    // These two need the mutex.
    [[nodiscard]] std::unique_ptr<Parcel> spare_for(const core::Queue& queue);
    void retire_oldest(std::ptrdiff_t count);

    std::atomic<std::uint64_t>& epoch_;
    mutable std::mutex mutex_;
    std::vector<std::unique_ptr<Parcel>> posted_;  ///< Oldest first.
    std::vector<std::unique_ptr<Parcel>> spare_;
    std::vector<std::uint64_t> being_filled_;  ///< Their epochs.
    /// When the only parcel that there is room for was opened, if it has been written over since.
    std::optional<Clock::time_point> starved_since_;
    /// A `take` waits for the parcels being filled, so no other may be opened.
    bool is_awaited_ = false;
    bool has_lent_ = false;
    bool is_closed_ = false;
};

}  // namespace lightwell::plot
