// How a source is read. source_updates.cpp has how it is written.

#include "plot/data/source.hpp"

#include <utility>

#include "core/errors.hpp"

namespace lightwell::plot {

void require_one_gpu(const core::Queue& one, const core::Queue& other) {
    if (!can_be_drawn_together(one, other)) {
        core::fail(ErrorKind::invalid_argument,
                   "a figure's CUDA arrays must be on one device and in one CUDA context, and "
                   "these are on {} and {}",
                   to_string(one.device), to_string(other.device));
    }
}

void Source::note_change() {
    ++version_;
    is_mirror_fresh_ = is_mirrored_ = false;
}

void Source::refresh(Freshness freshness) {
    if (freshness == Freshness::held) {
        return;
    }
    if (std::exchange(is_frozen_, false)) {
        shown_->arrays = {};
        shown_->arrays.point_at(borrowed_.inputs());
        is_detached_ = false;
        note_change();
    }
    can_freeze_ = true;
    // The parcel on show goes back to the user's stream, which must not have to wait for a screen.
    if (!waiting_epoch() || (freshness == Freshness::finished && !sync_.timeline.is_done())) {
        return;
    }
    const bool only_finished = freshness == Freshness::finished && !mailbox_.is_starved();
    if (std::unique_ptr<Parcel> parcel = mailbox_.take(only_finished)) {
        take_in(std::move(parcel), !only_finished);
    }
}

void Source::catch_up() {
    if (parcels_in_steps_ > 0) {
        sync_.steps.show_all();
    }
    refresh(Freshness::latest);
}

void Source::take_in(std::unique_ptr<Parcel> parcel, bool needs_order) {
    try {
        // No GPU reads or writes a parcel of the host, which so never has to wait for one.
        if (needs_order && parcel->queue.is_cuda()) {
            const core::Queue queue = sync_.own_queue(parcel->queue);
            sync_.timeline.append(queue, [&] {
                parcel->last_use.order_before(queue);
                shown_->last_use.record(queue);
            });
        }
    } catch (...) {
        mailbox_.restore(std::move(parcel));
        throw;
    }
    std::swap(shown_, parcel);
    note_change();
    ++sync_.revision;
    if (parcel->queue.shares_memory_with(shown_->queue)) {
        mailbox_.give_back(std::move(parcel));
    }
}

void Source::begin_reading(const core::Queue& queue, Freshness freshness) {
    if (slicing_.follow()) {
        note_change();
    }
    const core::Queue its_queue = reader(queue);
    if (std::exchange(last_reader_, its_queue.context) != its_queue.context) {
        // Its aggregates are on the other device.
        note_change();
    }
    if (is_borrowed() && !is_frozen_) {
        read_borrowed(queue, freshness);
    }
    if (!its_queue.is_cuda()) {
        return;
    }
    const Snapshot& arrays = shown_->arrays;
    const OperandSet uploads = shown_->queue.is_cuda() ? arrays.left_on_host : ~OperandSet();
    if (uploads.none()) {
        release_mirror();
        return;
    }
    if (keeping_ == Keeping::borrowed && !is_mirror_fresh_) {
        mirror_.follow(sync_.uploader, queue, slicing_.narrow(arrays.operands), uploads);
    } else if (!is_mirror_fresh_) {
        mirror_.upload(sync_.uploader, queue, slicing_.narrow(arrays.operands), uploads,
                       shown_->lineage);
    }
    is_mirror_fresh_ = is_mirrored_ = true;
}

void Source::read_borrowed(const core::Queue& queue, Freshness freshness) {
    note_change();
    borrowed_.locate();
    shown_->arrays.point_at(borrowed_.inputs());
    borrowed_.order_before(queue);
    if (freshness == Freshness::held && can_freeze_ && slicing_.allows_copy(borrowed_.inputs())) {
        freeze(queue);
    }
    if (!is_frozen_ && !can_read_in_place(queue, borrowed_.inputs())) {
        shown_->arrays.take(queue, borrowed_.inputs());
    }
}

void Source::release_mirror() {
    mirror_.release();
    is_mirror_fresh_ = is_mirrored_ = false;
}

void Source::release() {
    auto shapes = std::make_unique<Parcel>();
    for (const Operand& array : has_digest() ? shown_->originals : shown_->arrays.operands) {
        shapes->arrays.operands.emplace_back(array).data = nullptr;
    }
    shown_ = std::move(shapes);
    release_mirror();
    mailbox_.close();
    borrowed_.clear();
    is_frozen_ = false;
    is_released_ = true;
}

void Source::require_not_removed() const {
    if (is_removed_) {
        core::fail(ErrorKind::misuse, "the layer has been removed; add a new one");
    }
}

bool Source::detach() {
    constexpr std::int64_t most_bytes = std::int64_t{256} << 20;
    if (is_borrowed() && !is_frozen_) {
        if (Snapshot::bytes_for(borrowed_.inputs()) > most_bytes) {
            return false;
        }
        try {
            const core::Queue queue = borrowed_.queue().outside_captures();
            const auto copy = [&] {
                read_borrowed(queue, Freshness::latest);
                shown_->arrays.take(queue, borrowed_.inputs());
                borrowed_.require_in_place();
            };
            queue.is_cuda() ? sync_.timeline.append(queue, copy) : copy();
            end_reading(queue);
        } catch (const Error&) {
            return false;
        }
        is_frozen_ = true;
    }
    is_detached_ = is_frozen_;
    return true;
}

void Source::freeze(const core::Queue& queue) {
    try {
        shown_->arrays.take(queue, borrowed_.inputs());
        borrowed_.require_in_place();
        is_frozen_ = true;
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::out_of_memory) {
            throw;
        }
        can_freeze_ = false;
        core::warn(
            fmt::format("a borrowed array keeps changing in the paused window, as there is "
                        "no room to hold a copy: {}",
                        error.what()));
    }
}

void Source::require_in_place() const {
    if (!is_frozen_) {
        borrowed_.require_in_place();
    }
}

void Source::end_reading(const core::Queue& queue) const {
    if (!is_detached_) {
        borrowed_.order_after(sync_.timeline, queue);
    }
}

std::string Source::why_skipped() const {
    if (!has_skipped_) {
        return {};
    }
    const std::scoped_lock lock(reason_mutex_);
    return why_skipped_;
}

Source::Pose::Pose(Source& source, std::span<const Input> inputs, bool may_be_read)
    : source_(source), step_(may_be_read ? 1 : 0) {
    set_aside_->arrays.point_at(inputs);
    set_aside_->queue = main_queue(inputs);
    std::swap(source_.shown_, set_aside_);
    source_.is_posing_ = true;
    source_.is_mirror_fresh_ = source_.is_mirrored_ = false;
    source_.version_ += step_;
}

Source::Pose::~Pose() {
    std::swap(source_.shown_, set_aside_);
    source_.is_posing_ = false;
    source_.version_ += step_;
}

}  // namespace lightwell::plot
