// How a source takes the user's arrays.

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "core/trace.hpp"
#include "plot/data/source.hpp"

namespace lightwell::plot {
namespace {

using namespace std::chrono_literals;

void check_streams(std::span<const Input> inputs) {
    const core::Queue& first = inputs.front().queue;
    for (const Input& input : inputs) {
        if (const core::Queue& queue = queue_of(input, inputs); !queue.shares_memory_with(first)) {
            core::fail(ErrorKind::invalid_argument,
                       "a layer's arrays must be on one device and in one CUDA context, and these "
                       "are on {} and {}",
                       to_string(first.device), to_string(queue.device));
        }
    }
    for (const Input& input : inputs) {
        if (&input == inputs.data() || queue_of(input, inputs) != first) {
            input.queue.beside_captures().require_no_capture();
        }
    }
}

/// A snapshot of small arrays takes less room than a digest would, and is exact in any view.
bool is_worth_digesting(const core::Queue& queue, std::span<const Input> inputs) {
    constexpr std::int64_t small = 1 << 20;
    return Snapshot::bytes_for(inputs) > small && !inputs.front().operand.empty() &&
           can_read_in_place(queue, inputs);
}

void take_snapshot(const core::Queue& queue, std::span<const Input> inputs, Parcel& parcel) {
    parcel.arrays.take(queue, inputs);
    parcel.digest.reset();
}

}  // namespace

Keeping keeping_of(bool copy, bool picture_only) {
    if (picture_only && !copy) {
        core::fail(ErrorKind::invalid_argument,
                   "a layer can borrow its arrays or keep only their picture, and not both");
    }
    return picture_only ? Keeping::digest : copy ? Keeping::snapshot : Keeping::borrowed;
}

void Source::set(std::span<const Input> inputs) {
    sync_.viewers.require_own_process();
    check_streams(inputs);
    // A layer that is updated at every step, beside others that wait for `due`, is no part of
    // their round.
    const bool is_in_round = sync_.meter.is_in_round();
    const bool was_asked_for = is_in_round && (unasked_updates_ < 2 || !sync_.meter.has_update());
    unasked_updates_ = is_in_round ? 0 : std::min(unasked_updates_ + 1, 2);

    const core::Queue& queue = inputs.front().queue;
    if (was_asked_for) {
        sync_.meter.before_update(queue);
    }
    is_borrowed() ? borrow(inputs) : copy_from(inputs);
    has_data_ = true;
    sync_.meter.note_queue(queue);
    if (was_asked_for) {
        sync_.meter.after_update(queue);
        sync_.last_asked_epoch = sync_.epoch.load();
        sync_.last_asked_update = Clock::now();
    }
    sync_.last_update = Clock::now();
}

void Source::borrow(std::span<const Input> inputs) {
    const std::scoped_lock lock(sync_.mutex);
    borrowed_.set(inputs);
    is_frozen_ = is_frozen_ && borrowed_.queue().shares_memory_with(shown_->queue);
    shown_->queue = borrowed_.queue();
    if (!is_frozen_) {
        shown_->arrays.point_at(inputs);
        ++version_;
        ++sync_.revision;
    }
    if (sync_.viewers.any()) {
        // The layer has the new arrays by now, and a caller who heard of a failure might free them.
        core::warn_on_failure([&] { borrowed_.gather_default_stream(); });
    }
}

void Source::copy_from(std::span<const Input> inputs) {
    const core::Queue& first = inputs.front().queue;
    for (const Input& input : inputs) {
        core::order_queues(queue_of(input, inputs), first);
    }
    try {
        keep(first.beside_captures(), inputs);
        set_skipped({});
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::out_of_memory || !has_data_ || !sync_.viewers.any()) {
            throw;
        }
        set_skipped(error.what());
    }
    for (const Input& input : inputs) {
        core::order_queues(first, queue_of(input, inputs));
    }
}

void Source::keep(const core::Queue& queue, std::span<const Input> inputs) {
    if (keeping_ == Keeping::digest && is_worth_digesting(queue, inputs)) {
        keep_digest(queue, inputs);
        return;
    }
    const std::int64_t bytes = Snapshot::bytes_for(inputs);
    try {
        if (bytes < refused_bytes_ || Clock::now() >= next_try_.load()) {
            keep_snapshot(queue, inputs);
            return;
        }
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::out_of_memory) {
            throw;
        }
        // Room that comes free for so large an array is room that the job will want again.
        const bool is_vast = bytes > device_memory(queue.device) / 16;
        refused_bytes_ = bytes;
        next_try_ = is_vast ? Clock::time_point::max() : Clock::now() + 2s;
    }
    keep_in_shortage(queue, inputs);
}

void Source::keep_in_shortage(const core::Queue& queue, std::span<const Input> inputs) {
    if (const SceneSync::Lock lock(sync_.mutex, 20ms); lock && !sync_.is_paused) {
        refresh(Freshness::latest);
        if (!has_digest() && shown_->arrays.memory.holds(queue, Snapshot::bytes_for(inputs))) {
            overwrite_shown(queue, inputs);
            return;
        }
    }
    if (!is_worth_digesting(queue, inputs)) {
        keep_snapshot(queue, inputs);
        return;
    }
    has_fallen_back_ = true;
    keep_digest(queue, inputs);
    if (!has_told_of_fallback_.exchange(true)) {
        core::warn(fmt::format(
            "there is no room on {} for a snapshot of {}, so the layer keeps only its picture, "
            "which is approximate from a pan, zoom or resize until the next update",
            to_string(queue.device), core::format_bytes(Snapshot::bytes_for(inputs))));
    }
}

bool Source::must_post() const {
    return has_data_ && (sync_.viewers.any() || sync_.is_paused);
}

void Source::keep_snapshot(const core::Queue& queue, std::span<const Input> inputs) {
    if (must_post()) {
        mailbox_.post(queue, [&](Parcel& parcel) { take_snapshot(queue, inputs, parcel); });
        return;
    }
    const std::scoped_lock lock(sync_.mutex);
    refresh(Freshness::latest);
    overwrite_shown(queue, inputs);
}

void Source::overwrite_shown(const core::Queue& queue, std::span<const Input> inputs) {
    mailbox_.release_spares();
    sync_.timeline.append(queue, [&] { take_snapshot(queue, inputs, *shown_); });
    shown_->queue = queue;
    ++sync_.revision;
    ++version_;
}

void Source::keep_digest(const core::Queue& queue, std::span<const Input> inputs) {
    const core::TraceRange trace("digest");
    const Digesting digesting = digester_.plan_digest(queue, inputs);
    // Always into another parcel than the one on show, which a failure half way would spoil.
    mailbox_.post(queue, [&](Parcel& parcel) {
        parcel.fills = 0;
        if (parcel.digest == nullptr) {
            parcel.arrays = {};
        }
        digesting(queue, inputs, parcel);
        parcel.originals.clear();
        for (const Input& input : inputs) {
            parcel.originals.emplace_back(input.operand).data = nullptr;
        }
    });
    if (!must_post()) {
        const std::scoped_lock lock(sync_.mutex);
        refresh(Freshness::latest);
    }
}

void Source::set_skipped(const std::string& reason) {
    const bool skips = !reason.empty();
    if (!skips && !has_skipped_) {
        return;
    }
    if (skips && !has_told_of_skips_.exchange(true)) {
        core::warn("updates are skipped while memory is short: " + reason);
    }
    const std::scoped_lock lock(reason_mutex_);
    why_skipped_ = skips ? "an update was skipped: " + reason : "";
    if (has_skipped_.exchange(skips) != skips) {
        ++sync_.revision;
    }
}

}  // namespace lightwell::plot
