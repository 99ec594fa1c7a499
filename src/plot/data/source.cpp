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

/// The stream of an array that has no elements is never used.
const core::Queue& queue_of(const Input& input, std::span<const Input> all) {
    return input.operand.empty() ? all.front().queue : input.queue;
}

}  // namespace

void Source::set(std::span<const Input> inputs) {
    sync_.viewers.require_own_process();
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
            input.queue.require_no_capture();
        }
    }
    copy_ ? copy_from(inputs) : borrow(inputs);
    sync_.last_update = Clock::now();
}

void Source::copy_from(std::span<const Input> inputs) {
    const core::Queue& queue = inputs.front().queue;
    core::Event event;
    for (const Input& input : inputs) {
        join(queue_of(input, inputs), queue, event);
    }
    if (has_data_ && (sync_.viewers.any() || sync_.is_paused)) {
        mailbox_.post(queue, inputs);
    } else {
        const std::scoped_lock lock(sync_.mutex);
        refresh(Freshness::latest);
        mailbox_.release_spares();
        sync_.timeline.append(queue, [&] { shown_->arrays.take(queue, inputs); });
        shown_->queue = queue;
        has_data_ = true;
        ++sync_.revision;
        ++version_;
    }
    for (const Input& input : inputs) {
        join(queue, queue_of(input, inputs), event);
    }
}

void Source::borrow(std::span<const Input> inputs) {
    const std::scoped_lock lock(sync_.mutex);
    borrowed_.assign(inputs.begin(), inputs.end());
    borrowed_queues_.clear();
    for (const Input& input : inputs) {
        const core::Queue queue = queue_of(input, inputs).for_any_thread();
        if (std::ranges::find(borrowed_queues_, queue) == borrowed_queues_.end()) {
            borrowed_queues_.push_back(queue);
        }
    }
    is_frozen_ = is_frozen_ && borrowed_queues_.front().shares_memory_with(shown_->queue);
    shown_->queue = borrowed_queues_.front();
    if (!is_frozen_) {
        shown_->arrays.point_at(inputs);
        ++version_;
        ++sync_.revision;
    }
}

void Source::refresh(Freshness freshness) {
    if (freshness == Freshness::held) {
        return;
    }
    if (std::exchange(is_frozen_, false)) {
        shown_->arrays.point_at(borrowed_);
        shown_->arrays.memory = {};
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
    for (const core::Queue& producer : borrowed_queues_) {
        join(producer, queue, produced_);
    }
    // A GPU faults on a misaligned element, so such an array is read through a copy.
    const bool is_readable =
        !queue.is_cuda() || std::ranges::all_of(borrowed_, [](const Input& input) {
            return core::is_aligned(input.operand.view());
        });
    if (freshness == Freshness::held && can_freeze_) {
        freeze(queue);
    }
    if (!is_readable && !is_frozen_) {
        shown_->arrays.take(queue, borrowed_);
    }
}

void Source::freeze(const core::Queue& queue) {
    try {
        shown_->arrays.take(queue, borrowed_);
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
    for (const core::Queue& producer : borrowed_queues_) {
        if (producer != queue) {
            sync_.timeline.order_before(producer);
        }
    }
}

}  // namespace lightwell::plot
