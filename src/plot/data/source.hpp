#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "plot/data/borrowed.hpp"
#include "plot/data/mailbox.hpp"
#include "plot/data/raster.hpp"

namespace lightwell::plot {

/// What a layer keeps of an update.
enum class Keeping : std::uint8_t { borrowed, snapshot, digest };

/// From a layer's options. Throws `invalid_argument` if they contradict each other.
[[nodiscard]] Keeping keeping_of(bool copy, bool picture_only);

class Digester {
public:
    Digester() = default;
    virtual ~Digester() = default;
    Digester(const Digester&) = delete;
    Digester& operator=(const Digester&) = delete;

    /// How to digest these arrays for the view as it now is. It may take the scene's lock.
    [[nodiscard]] virtual Digesting plan_digest(const core::Queue& queue,
                                                std::span<const Input> inputs) = 0;
};

/// A layer's data: any number of the user's arrays, borrowed, or as a snapshot or a digest.
/// Where a function does not say otherwise, the scene must be locked.
class Source {
public:
    Source(SceneSync& sync, Keeping keeping, Digester& digester)
        : sync_(sync), keeping_(keeping), digester_(digester) {}

    /// Replaces all the arrays at once, from any thread, without the scene's lock. A default input,
    /// but for the first, stands for an array that was not given. Throws
    /// `invalid_argument` for arrays on different devices. A failure leaves earlier data.
    ///
    /// With no room for a snapshot it takes a digest. With none for that either, while a viewer is
    /// open, it skips the update.
    void set(std::span<const Input> inputs);

    // These need no lock.
    /// That of the oldest update that waits; empty if none does.
    [[nodiscard]] std::optional<std::uint64_t> waiting_epoch() const {
        return mailbox_.oldest_epoch();
    }
    [[nodiscard]] bool has_data() const { return has_data_; }
    /// Why the last update was skipped; empty if it was not.
    [[nodiscard]] std::string why_skipped() const;
    [[nodiscard]] bool may_digest() const {
        return keeping_ == Keeping::digest || has_fallen_back_;
    }
    void release_spares() { mailbox_.release_spares(); }

    /// Makes an update that is waiting the data on show.
    void refresh(Freshness freshness);

    /// Call within the timeline before kernels read `operands()` on `queue`.
    void begin_reading(const core::Queue& queue, Freshness freshness);
    /// Throws `misuse` if a borrowed array has moved since then. Call it after any wait before more
    /// kernels, and after the last, whose result must then not be used.
    void require_in_place() const;
    /// Call after those are on the timeline: the user's later writes then wait for them.
    void end_reading(const core::Queue& queue) const;

    /// In the order of the inputs, or with a digest their stand-ins. On CUDA their elements are
    /// aligned.
    [[nodiscard]] std::span<const Operand> operands() const { return shown_->arrays.operands; }
    [[nodiscard]] Raster raster(int index = 0) const { return raster_of(operands()[index]); }

    /// The user's arrays, for their types and shapes alone.
    [[nodiscard]] std::span<const Operand> originals() const {
        return has_digest() ? shown_->originals : operands();
    }
    [[nodiscard]] Raster original(int index = 0) const { return raster_of(originals()[index]); }

    [[nodiscard]] bool has_digest() const { return shown_->digest != nullptr; }
    /// Null if there is none.
    template <class Kind>
    [[nodiscard]] const Kind* digest() const {
        return static_cast<const Kind*>(shown_->digest.get());
    }

    /// The stream within it may be used only if `is_borrowed()`.
    [[nodiscard]] const core::Queue& queue() const { return shown_->queue; }
    [[nodiscard]] bool is_borrowed() const { return keeping_ == Keeping::borrowed; }
    /// Changes whenever the elements may have, and is never 0 once there are any.
    [[nodiscard]] std::uint64_t version() const { return version_; }

    /// For a change of the layer's own that makes other elements count.
    void count_as_changed() { ++version_; }

    /// While it lives, the source shows arrays that it is about to digest, so that the scene can be
    /// laid out for them. Only if `may_be_read` do they count as another version.
    class Pose {
    public:
        Pose(Source& source, std::span<const Input> inputs, bool may_be_read);
        ~Pose();
        Pose(const Pose&) = delete;
        Pose& operator=(const Pose&) = delete;

    private:
        Source& source_;
        std::unique_ptr<Parcel> set_aside_ = std::make_unique<Parcel>();
        int step_;
    };

private:
    void borrow(std::span<const Input> inputs);
    void freeze(const core::Queue& queue);

    /// Puts the arrays' streams in order with the first, on which it keeps what it can.
    void copy_from(std::span<const Input> inputs);
    void keep(const core::Queue& queue, std::span<const Input> inputs);
    void keep_snapshot(const core::Queue& queue, std::span<const Input> inputs);
    void keep_digest(const core::Queue& queue, std::span<const Input> inputs);
    void keep_in_shortage(const core::Queue& queue, std::span<const Input> inputs);
    /// The scene must be locked, and nothing be waiting.
    void overwrite_shown(const core::Queue& queue, std::span<const Input> inputs);
    void set_skipped(const std::string& reason);
    [[nodiscard]] bool must_post() const;

    SceneSync& sync_;
    const Keeping keeping_;
    Digester& digester_;
    std::unique_ptr<Parcel> shown_ = std::make_unique<Parcel>();
    Mailbox mailbox_{sync_.epoch};
    std::uint64_t version_ = 0;
    std::atomic<bool> has_data_ = false;
    std::atomic<int> unasked_updates_ = 0;  ///< In a row, and counted only so far.

    Borrowed borrowed_;
    /// `shown_` is a copy of the borrowed arrays, which paused windows show.
    bool is_frozen_ = false;
    bool can_freeze_ = true;

    /// A snapshot of this many bytes found no room, and none as large is tried before that time.
    std::atomic<std::int64_t> refused_bytes_ = 0;
    std::atomic<Clock::time_point> next_try_{};
    std::atomic<bool> has_fallen_back_ = false;
    std::atomic<bool> has_told_of_fallback_ = false;
    std::atomic<bool> has_told_of_skips_ = false;
    std::atomic<bool> has_skipped_ = false;
    mutable std::mutex reason_mutex_;
    std::string why_skipped_;
};

}  // namespace lightwell::plot
