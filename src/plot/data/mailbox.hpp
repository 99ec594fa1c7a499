#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "plot/data/scene_sync.hpp"
#include "plot/data/snapshot.hpp"

namespace lightwell::plot {

/// A snapshot on its way to a frame.
struct Parcel {
    Snapshot arrays;
    core::Queue queue;
    core::Event last_use;
    Clock::time_point opened;
    std::uint64_t epoch = 0;
    bool is_filled = false;
};

/// Carries snapshots from the user's thread to one that draws, so that neither waits for the other.
///
/// The host may be many frames ahead of the GPU, and a viewer takes only snapshots that the GPU has
/// finished, so a few can be on their way. Updates within one frame's time share a parcel.
class Mailbox {
public:
    explicit Mailbox(std::atomic<std::uint64_t>& epoch) : epoch_(epoch) {}

    void post(const core::Queue& queue, std::span<const Input> inputs);

    /// The newest parcel, or the newest that is finished; null if there is none. Older ones go.
    [[nodiscard]] std::unique_ptr<Parcel> take(bool only_finished);

    /// Its `last_use` must cover every read of it.
    void give_back(std::unique_ptr<Parcel> parcel);

    /// That of the oldest parcel not yet taken; empty if there is none.
    [[nodiscard]] std::optional<std::uint64_t> oldest_epoch() const;

    /// Frees the parcels that hold nothing.
    void release_spares();

private:
    [[nodiscard]] std::unique_ptr<Parcel> parcel_to_fill();

    std::atomic<std::uint64_t>& epoch_;
    mutable std::mutex mutex_;
    std::vector<std::unique_ptr<Parcel>> posted_;  ///< Oldest first.
    std::vector<std::unique_ptr<Parcel>> spare_;
    std::vector<std::uint64_t> being_filled_;  ///< Their epochs.
};

}  // namespace lightwell::plot
