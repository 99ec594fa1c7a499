// How a source is read. source_updates.cpp has how it is written.

#include "plot/data/source.hpp"

#include <utility>

#include "core/errors.hpp"

namespace lightwell::plot {

void Source::refresh(Freshness freshness) {
    if (freshness == Freshness::held) {
        return;
    }
    if (std::exchange(is_frozen_, false)) {
        shown_->arrays.point_at(borrowed_.inputs());
        shown_->arrays.memory = {};
    }
    can_freeze_ = true;
    // The parcel on show goes back to the user's stream, which must not have to wait for a screen.
    if (!waiting_epoch() || (freshness == Freshness::finished && !sync_.timeline.is_done())) {
        return;
    }
    const bool only_finished = freshness == Freshness::finished && !mailbox_.is_starved();
    std::unique_ptr<Parcel> parcel = mailbox_.take(only_finished);
    if (parcel == nullptr) {
        return;
    }
    try {
        if (!only_finished) {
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
    mailbox_.give_back(std::exchange(shown_, std::move(parcel)));
    ++version_;
    ++sync_.revision;
}

void Source::begin_reading(const core::Queue& queue, Freshness freshness) {
    if (!is_borrowed() || is_frozen_) {
        return;
    }
    ++version_;
    borrowed_.locate();
    shown_->arrays.point_at(borrowed_.inputs());
    borrowed_.order_before(queue);
    if (freshness == Freshness::held && can_freeze_) {
        freeze(queue);
    }
    if (!is_frozen_ && !can_read_in_place(queue, borrowed_.inputs())) {
        shown_->arrays.take(queue, borrowed_.inputs());
    }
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
    borrowed_.order_after(sync_.timeline, queue);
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
    set_aside_->queue = inputs.front().queue;
    std::swap(source_.shown_, set_aside_);
    source_.version_ += step_;
}

Source::Pose::~Pose() {
    std::swap(source_.shown_, set_aside_);
    source_.version_ += step_;
}

}  // namespace lightwell::plot
