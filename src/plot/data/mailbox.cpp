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

/// How many like it there may be, besides the one on show.
std::int64_t room_for(const Parcel& parcel) {
    const auto fitting = [](std::int64_t bytes, std::int64_t megabytes, std::int64_t most) {
        return std::clamp<std::int64_t>((megabytes << 20) / std::max<std::int64_t>(bytes, 1), 1,
                                        most);
    };
    return parcel.digest ? fitting(parcel.digest->bytes(), 96, 3)
                         : fitting(parcel.arrays.memory.size(), 512, 8);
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

std::unique_ptr<Parcel> Mailbox::parcel_to_fill() {
    constexpr auto short_frame = 12ms;
    std::unique_lock lock(mutex_);
    wait_until(lock, [&] { return !is_awaited_; });
    const Clock::time_point now = Clock::now();
    if (!posted_.empty()) {
        const Parcel& newest = *posted_.back();
        // If nobody is taking them and a newer one is ready, the oldest can go.
        const bool can_drop = posted_.size() > 1 && posted_[1]->last_use.is_done();
        if (now - newest.opened < short_frame ||
            (std::ssize(posted_) >= room_for(newest) && !can_drop)) {
            starved_since_ = room_for(newest) == 1 ? std::optional(newest.opened) : std::nullopt;
            being_filled_.push_back(newest.epoch);
            return pop(posted_);
        }
        if (can_drop) {
            spare_.push_back(std::move(posted_.front()));
            posted_.erase(posted_.begin());
        }
    }
    auto parcel = spare_.empty() ? std::make_unique<Parcel>() : pop(spare_);
    parcel->epoch = ++epoch_;
    being_filled_.push_back(parcel->epoch);
    parcel->opened = now;
    parcel->fills = 0;
    return parcel;
}

void Mailbox::put_back(std::unique_ptr<Parcel> parcel) {
    const std::scoped_lock lock(mutex_);
    std::erase(being_filled_, parcel->epoch);
    if (parcel->fills > 0 && room_for(*parcel) == 1) {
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
    std::move(posted_.begin(), past - 1, std::back_inserter(spare_));
    posted_.erase(posted_.begin(), past);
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
    const std::scoped_lock lock(mutex_);
    const std::size_t others = posted_.size() + spare_.size() + being_filled_.size();
    if (others == 0 || room_for(*parcel) > 1) {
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

}  // namespace lightwell::plot
