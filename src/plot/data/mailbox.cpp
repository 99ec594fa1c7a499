#include "plot/data/mailbox.hpp"

#include <algorithm>
#include <thread>

namespace lightwell::plot {
namespace {

using namespace std::chrono_literals;

std::unique_ptr<Parcel> pop(std::vector<std::unique_ptr<Parcel>>& parcels) {
    std::unique_ptr<Parcel> last = std::move(parcels.back());
    parcels.pop_back();
    return last;
}

/// A parcel's memory and event serve only where they were made.
void drop_foreign(std::vector<std::unique_ptr<Parcel>>& parcels, const core::Queue& queue) {
    std::erase_if(parcels,
                  [&](const auto& parcel) { return !parcel->queue.shares_memory_with(queue); });
}

/// A condition variable would not survive a fork, and these waits are rare.
template <class Condition>
void wait_until(std::unique_lock<std::mutex>& lock, const Condition& condition) {
    while (!condition()) {
        lock.unlock();
        std::this_thread::sleep_for(50us);
        lock.lock();
    }
}

}  // namespace

std::unique_ptr<Parcel> Mailbox::spare_for(const core::Queue& queue) {
    drop_foreign(spare_, queue);
    auto parcel = spare_.empty() ? std::make_unique<Parcel>() : pop(spare_);
    parcel->queue = queue;
    parcel->fills = 0;
    return parcel;
}

void Mailbox::retire_oldest(std::ptrdiff_t count) {
    for (auto& parcel : std::span(posted_).first(count)) {
        parcel->state.reset();
        spare_.push_back(std::move(parcel));
    }
    posted_.erase(posted_.begin(), posted_.begin() + count);
}

std::unique_ptr<Parcel> Mailbox::lend(const core::Queue& queue) {
    const std::scoped_lock lock(mutex_);
    has_lent_ = true;
    return spare_for(queue);
}

void Mailbox::drop_before(std::uint64_t epoch) {
    const std::scoped_lock lock(mutex_);
    const auto is_older = [&](const auto& parcel) { return parcel->epoch < epoch; };
    retire_oldest(std::ranges::find_if_not(posted_, is_older) - posted_.begin());
    starved_since_.reset();
}

std::unique_ptr<Parcel> Mailbox::parcel_to_fill(const core::Queue& queue) {
    std::unique_lock lock(mutex_);
    wait_until(lock, [&] { return !is_awaited_; });
    const Clock::time_point now = Clock::now();
    if (!posted_.empty() && posted_.back()->queue.shares_memory_with(queue)) {
        const Parcel& newest = *posted_.back();
        // If nobody is taking them and a newer one is ready, the oldest can go.
        const bool can_drop = posted_.size() > 1 && posted_[1]->last_use.is_done();
        if (now - newest.opened < short_frame ||
            (std::ssize(posted_) >= newest.room() && !can_drop)) {
            starved_since_ = newest.room() == 1 ? std::optional(newest.opened) : std::nullopt;
            being_filled_.push_back(newest.epoch);
            return pop(posted_);
        }
        if (can_drop) {
            retire_oldest(1);
        }
    }
    std::unique_ptr<Parcel> parcel = spare_for(queue);
    parcel->epoch = ++epoch_;
    being_filled_.push_back(parcel->epoch);
    parcel->opened = now;
    return parcel;
}

void Mailbox::put_back(std::unique_ptr<Parcel> parcel) {
    const std::scoped_lock lock(mutex_);
    std::erase(being_filled_, parcel->epoch);
    if (is_closed_) {
        return;
    }
    if (parcel->fills > 0) {
        drop_foreign(posted_, parcel->queue);
    }
    if (parcel->fills > 0 && parcel->room() == 1) {
        // Left from smaller arrays, or from another thread's update.
        posted_.clear();
        spare_.clear();
    }
    (parcel->fills > 0 ? posted_ : spare_).push_back(std::move(parcel));
}

std::unique_ptr<Parcel> Mailbox::take(bool only_finished) {
    std::unique_lock lock(mutex_);
    if (!only_finished) {
        // A parcel that is being filled may have held an update that has returned.
        is_awaited_ = true;
        wait_until(lock, [&] { return being_filled_.empty(); });
        is_awaited_ = false;
    }
    auto past = posted_.end();
    while (past != posted_.begin() && only_finished && !(*(past - 1))->last_use.is_done()) {
        --past;
    }
    if (past == posted_.begin()) {
        return nullptr;
    }
    std::unique_ptr<Parcel> taken = std::move(*(past - 1));
    const std::ptrdiff_t older = past - 1 - posted_.begin();
    posted_.erase(past - 1);
    retire_oldest(older);
    starved_since_.reset();
    return taken;
}

void Mailbox::restore(std::unique_ptr<Parcel> parcel) {
    const std::scoped_lock lock(mutex_);
    posted_.insert(posted_.begin(), std::move(parcel));
}

bool Mailbox::is_starved() const {
    const std::scoped_lock lock(mutex_);
    return starved_since_ && Clock::now() - *starved_since_ > 50ms;
}

void Mailbox::give_back(std::unique_ptr<Parcel> parcel) {
    parcel->state.reset();
    const std::scoped_lock lock(mutex_);
    const std::size_t others = posted_.size() + spare_.size() + being_filled_.size();
    // A step needs one to fill while the last step's waits.
    if (!is_closed_ && (others <= (has_lent_ ? 1 : 0) || parcel->room() > 1)) {
        spare_.push_back(std::move(parcel));
    }
}

std::optional<std::uint64_t> Mailbox::oldest_epoch() const {
    const std::scoped_lock lock(mutex_);
    if (!posted_.empty()) {
        return posted_.front()->epoch;
    }
    return being_filled_.empty() ? std::nullopt : std::optional(being_filled_.front());
}

void Mailbox::release_spares() {
    const std::scoped_lock lock(mutex_);
    spare_.clear();
}

void Mailbox::close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    posted_.clear();
    spare_.clear();
}

}  // namespace lightwell::plot
