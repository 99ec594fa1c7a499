#include "plot/data/mailbox.hpp"

#include <algorithm>

namespace lightwell::plot {
namespace {

std::unique_ptr<Parcel> pop(std::vector<std::unique_ptr<Parcel>>& parcels) {
    std::unique_ptr<Parcel> last = std::move(parcels.back());
    parcels.pop_back();
    return last;
}

/// At least two, or the newest would be written over for ever and none would finish.
std::int64_t most_posted(std::int64_t parcel_bytes) {
    constexpr std::int64_t budget = std::int64_t{512} << 20;
    return std::clamp<std::int64_t>(budget / std::max<std::int64_t>(parcel_bytes, 1), 2, 8);
}

}  // namespace

std::unique_ptr<Parcel> Mailbox::parcel_to_fill() {
    constexpr auto short_frame = std::chrono::milliseconds(12);
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    if (!posted_.empty() &&
        (now - posted_.back()->opened < short_frame ||
         std::ssize(posted_) >= most_posted(posted_.back()->arrays.memory.size()))) {
        being_filled_.push_back(posted_.back()->epoch);
        return pop(posted_);
    }
    std::unique_ptr<Parcel> parcel;
    if (posted_.size() > 1 && posted_[1]->last_use.is_done()) {
        // Nobody is taking them, and a newer one is ready.
        parcel = std::move(posted_.front());
        posted_.erase(posted_.begin());
    } else {
        parcel = spare_.empty() ? std::make_unique<Parcel>() : pop(spare_);
    }
    parcel->epoch = ++epoch_;
    being_filled_.push_back(parcel->epoch);
    parcel->opened = now;
    parcel->is_filled = false;
    return parcel;
}

void Mailbox::post(const core::Queue& queue, std::span<const Input> inputs) {
    std::unique_ptr<Parcel> parcel = parcel_to_fill();
    const bool holds_an_update = parcel->is_filled;
    const auto put_in = [&](std::vector<std::unique_ptr<Parcel>>& parcels) {
        const std::scoped_lock lock(mutex_);
        std::erase(being_filled_, parcel->epoch);
        parcels.push_back(std::move(parcel));
    };
    try {
        parcel->last_use.order_before(queue);
        parcel->arrays.take(queue, inputs);
        parcel->queue = queue;
        parcel->last_use.record(queue);
    } catch (...) {
        put_in(holds_an_update ? posted_ : spare_);
        throw;
    }
    parcel->is_filled = true;
    put_in(posted_);
}

std::unique_ptr<Parcel> Mailbox::take(bool only_finished) {
    const std::scoped_lock lock(mutex_);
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
    return taken;
}

void Mailbox::give_back(std::unique_ptr<Parcel> parcel) {
    const std::scoped_lock lock(mutex_);
    spare_.push_back(std::move(parcel));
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
