#include "plot/data/scene_mutex.hpp"

#include <thread>
#include <utility>

#include "core/errors.hpp"
#include "core/queue.hpp"

namespace lightwell::plot {

void SceneMutex::lock() {
    if (!mutex_.try_lock()) {
        const int count = core::BackgroundThread::is_this_one() ? 0 : 1;
        waiters_ += count;
        mutex_.lock();
        waiters_ -= count;
    }
    enter();
}

bool SceneMutex::try_lock() {
    if (!mutex_.try_lock()) {
        return false;
    }
    enter();
    return true;
}

bool SceneMutex::try_lock_for(Clock::duration patience) {
    for (const auto deadline = Clock::now() + patience; !try_lock();) {
        if (patience <= outlasted_.load()) {
            return false;
        }
        if (Clock::now() >= deadline) {
            outlasted_ = patience;
            return false;
        }
        std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
    return true;
}

void SceneMutex::unlock() {
    --depth_;
    mutex_.unlock();
}

bool SceneMutex::defer(std::function<void()> change) {
    constexpr std::size_t most_changes = 1 << 14;
    const std::scoped_lock lock(changes_mutex_);
    if (changes_.size() >= most_changes) {
        return false;
    }
    changes_.push_back(std::move(change));
    has_changes_ = true;
    return true;
}

void SceneMutex::enter() noexcept {
    if (++depth_ > 1) {
        return;
    }
    outlasted_.store({}, std::memory_order_relaxed);
    if (!has_changes_) {
        return;
    }
    std::unique_lock lock(changes_mutex_);
    const auto changes = std::exchange(changes_, {});
    has_changes_ = false;
    lock.unlock();
    for (const auto& change : changes) {
        // Each was checked when it was asked for, but another thread may have changed the figure.
        core::warn_on_failure(change);
    }
}

}  // namespace lightwell::plot
