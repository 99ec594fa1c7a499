#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "plot/data/mailbox.hpp"
#include "plot/data/raster.hpp"

namespace lightwell::plot {

/// A layer's data: any number of the user's arrays, as a snapshot or borrowed.
/// But for `set` and `waiting_epoch`, the scene must be locked.
class Source {
public:
    Source(SceneSync& sync, bool copy) : sync_(sync), copy_(copy) {}

    /// Replaces all the arrays at once, from any thread, without the scene's lock. A default input,
    /// but for the first, stands for an array that was not given. Throws
    /// `invalid_argument` for arrays on different devices. A failure leaves the earlier data.
    void set(std::span<const Input> inputs);

    /// That of the oldest update that waits; empty if none does.
    [[nodiscard]] std::optional<std::uint64_t> waiting_epoch() const {
        return mailbox_.oldest_epoch();
    }
    /// Makes an update that is waiting the data on show.
    void refresh(Freshness freshness);

    /// Call within the timeline before kernels read `operands()` on `queue`.
    void begin_reading(const core::Queue& queue, Freshness freshness);
    /// Call after those are on the timeline: the user's later writes then wait for them.
    void end_reading(const core::Queue& queue) const;

    /// In the order of the inputs. On CUDA their elements are aligned.
    [[nodiscard]] std::span<const Operand> operands() const { return shown_->arrays.operands; }
    [[nodiscard]] Raster raster(int index = 0) const { return raster_of(operands()[index]); }
    /// The stream within it may be used only if `is_borrowed()`.
    [[nodiscard]] const core::Queue& queue() const { return shown_->queue; }
    [[nodiscard]] bool is_borrowed() const { return !copy_; }
    /// Changes whenever the elements may have, and is never 0 once there are any.
    [[nodiscard]] std::uint64_t version() const { return version_; }

private:
    void copy_from(std::span<const Input> inputs);
    void borrow(std::span<const Input> inputs);
    void freeze(const core::Queue& queue);

    SceneSync& sync_;
    const bool copy_;
    std::unique_ptr<Parcel> shown_ = std::make_unique<Parcel>();
    Mailbox mailbox_{sync_.epoch};
    std::uint64_t version_ = 0;
    std::atomic<bool> has_data_ = false;

    std::vector<Input> borrowed_;
    std::vector<core::Queue> borrowed_queues_;  ///< Each only once.
    core::Event produced_;
    /// `shown_` is a copy of the borrowed arrays, which paused windows show.
    bool is_frozen_ = false;
    bool can_freeze_ = true;
};

}  // namespace lightwell::plot
