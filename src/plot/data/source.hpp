#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "plot/data/mailbox.hpp"

namespace lightwell::plot {

/// A layer's data: a snapshot of the user's arrays, or the arrays themselves on loan.
/// But for `set` and `waiting_epoch`, the scene must be locked.
class Source {
public:
    struct Input {
        Raster raster;
        core::Queue queue;  ///< From `Queue::of` its view.
    };

    Source(SceneSync& sync, bool copy) : sync_(sync), copy_(copy) {}

    /// Replaces all the arrays at once, from any thread, without the scene's lock. An input with an
    /// empty raster and the default queue stands for an array that was not given. Throws
    /// `invalid_argument` for arrays on different devices. A failure leaves the earlier data.
    void set(std::span<const Input> inputs);

    /// That of the oldest update that waits; empty if none does.
    [[nodiscard]] std::optional<std::uint64_t> waiting_epoch() const {
        return mailbox_.oldest_epoch();
    }
    /// Makes an update that is waiting the data on show.
    void refresh(Freshness freshness);

    /// Call within the timeline before kernels read `raster()` on `queue`.
    void begin_reading(const core::Queue& queue, Freshness freshness);
    /// Call after those are on the timeline: the user's later writes then wait for them.
    void end_reading(const core::Queue& queue) const;

    /// In the order of the inputs. On CUDA their elements are aligned.
    [[nodiscard]] const Raster& raster(int index = 0) const { return shown_->rasters[index]; }
    /// The stream within it may be used only if `is_borrowed()`.
    [[nodiscard]] const core::Queue& queue() const { return shown_->queue; }
    [[nodiscard]] bool is_borrowed() const { return !copy_; }
    /// Changes whenever the elements may have, and is never 0 once there are any.
    [[nodiscard]] std::uint64_t version() const { return version_; }

private:
    using Queues = std::array<core::Queue, std::tuple_size_v<Rasters>>;

    void copy_from(const Rasters& arrays, const Queues& queues);
    void borrow(const Rasters& arrays, Queues queues);
    void freeze(const core::Queue& queue);

    SceneSync& sync_;
    const bool copy_;
    std::unique_ptr<Parcel> shown_ = std::make_unique<Parcel>();
    Mailbox mailbox_{sync_.epoch};
    std::uint64_t version_ = 0;
    std::atomic<bool> has_data_ = false;

    Rasters lent_;
    Queues lenders_;
    core::Event produced_;
    /// `shown_` is a copy of the loan, which paused windows show.
    bool is_frozen_ = false;
    bool can_freeze_ = true;
};

}  // namespace lightwell::plot
