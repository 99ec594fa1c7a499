#include "plot/data/source.hpp"

#include <algorithm>
#include <utility>

#include "core/array_layout.hpp"
#include "core/errors.hpp"

namespace lightwell::plot {
namespace {

/// Puts `later`'s next work after what `earlier` has queued.
void join(const core::Queue& earlier, const core::Queue& later, core::Event& event) {
    if (earlier != later) {
        event.record(earlier);
        event.order_before(later);
    }
}

}  // namespace

void Source::set(std::span<const Input> inputs) {
    sync_.viewers.require_own_process();
    Rasters arrays;
    Queues queues;
    queues.fill(inputs.front().queue);
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const auto& [raster, queue] = inputs[index];
        if (!raster.empty() && !queue.shares_memory_with(queues.front())) {
            core::fail(ErrorKind::invalid_argument,
                       "a layer's arrays must be on one device and in one CUDA context, and these "
                       "are on {} and {}",
                       to_string(queues.front().device), to_string(queue.device));
        }
        arrays.at(index) = raster;
        queues.at(index) = raster.empty() ? queues.front() : queue;
    }
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        queues.at(index).require_no_capture();
    }
    copy_ ? copy_from(arrays, queues) : borrow(arrays, queues);
    sync_.last_update = Clock::now();
}

void Source::copy_from(const Rasters& arrays, const Queues& queues) {
    const core::Queue& queue = queues.front();
    core::Event event;
    for (const core::Queue& other : queues) {
        join(other, queue, event);
    }
    if (has_data_ && (sync_.viewers > 0 || sync_.is_paused)) {
        mailbox_.post(queue, arrays);
    } else {
        const std::scoped_lock lock(sync_.mutex);
        refresh(Freshness::latest);
        mailbox_.release_spares();
        sync_.timeline.append(
            queue, [&] { shown_->rasters = take_snapshot(queue, arrays, shown_->memory); });
        shown_->queue = queue;
        has_data_ = true;
        ++sync_.revision;
        ++version_;
    }
    for (const core::Queue& other : queues) {
        join(queue, other, event);
    }
}

void Source::borrow(const Rasters& arrays, Queues queues) {
    for (core::Queue& queue : queues) {
        queue = queue.for_any_thread();
    }
    const std::scoped_lock lock(sync_.mutex);
    is_frozen_ = is_frozen_ && queues.front().shares_memory_with(shown_->queue);
    lent_ = arrays;
    lenders_ = queues;
    shown_->queue = queues.front();
    if (!is_frozen_) {
        shown_->rasters = arrays;
        ++version_;
        ++sync_.revision;
    }
}

void Source::refresh(Freshness freshness) {
    if (freshness == Freshness::held) {
        return;
    }
    if (std::exchange(is_frozen_, false)) {
        shown_->rasters = lent_;
        shown_->memory = {};
    }
    can_freeze_ = true;
    const bool only_finished = freshness == Freshness::finished;
    // The parcel on show goes back to the user's stream, which must not have to wait for a screen.
    if (!waiting_epoch() || (only_finished && !sync_.timeline.is_done())) {
        return;
    }
    std::unique_ptr<Parcel> parcel = mailbox_.take(only_finished);
    if (parcel == nullptr) {
        return;
    }
    if (!only_finished) {
        const core::Queue queue{parcel->queue.device, parcel->queue.context};
        sync_.timeline.append(queue, [&] {
            parcel->last_use.order_before(queue);
            shown_->last_use.record(queue);
        });
    }
    mailbox_.give_back(std::exchange(shown_, std::move(parcel)));
    ++version_;
    ++sync_.revision;
}

void Source::begin_reading(const core::Queue& queue, Freshness freshness) {
    if (copy_ || is_frozen_) {
        return;
    }
    ++version_;
    for (auto lender = lenders_.begin(); lender != lenders_.end(); ++lender) {
        if (std::find(lenders_.begin(), lender, *lender) == lender) {
            join(*lender, queue, produced_);
        }
    }
    // A GPU faults on a misaligned element, so such an array is read through a copy.
    const bool is_readable =
        !queue.is_cuda() || std::all_of(lent_.begin(), lent_.end(), [](const Raster& array) {
            return core::is_aligned(array.view());
        });
    if (freshness == Freshness::held && can_freeze_) {
        freeze(queue);
    }
    if (!is_readable && !is_frozen_) {
        shown_->rasters = take_snapshot(queue, lent_, shown_->memory);
    }
}

void Source::freeze(const core::Queue& queue) {
    try {
        shown_->rasters = take_snapshot(queue, lent_, shown_->memory);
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

void Source::end_reading(const core::Queue& queue) const {
    for (auto lender = lenders_.begin(); !copy_ && lender != lenders_.end(); ++lender) {
        if (*lender != queue && std::find(lenders_.begin(), lender, *lender) == lender) {
            sync_.timeline.order_before(*lender);
        }
    }
}

}  // namespace lightwell::plot
