#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <vector>

namespace lightwell::plot {

using Clock = std::chrono::steady_clock;

/// A recursive mutex that a change need not wait for: it can be left for whoever locks it next.
class SceneMutex {
public:
    void lock();
    [[nodiscard]] bool try_lock();
    /// It does not wait again for a holder that has outlasted such patience, as each layer would.
    [[nodiscard]] bool try_lock_for(Clock::duration patience);
    void unlock();

    /// Returns false, and does nothing, if too many are waiting already.
    [[nodiscard]] bool defer(std::function<void()> change);

    /// Whether one of the user's threads is waiting in `lock`.
    [[nodiscard]] bool is_awaited() const { return waiters_ > 0; }

private:
    void enter() noexcept;

    std::recursive_mutex mutex_;
    int depth_ = 0;
    std::atomic<int> waiters_ = 0;
    std::atomic<Clock::duration> outlasted_{};

    std::mutex changes_mutex_;
    std::vector<std::function<void()>> changes_;
    std::atomic<bool> has_changes_ = false;
};

}  // namespace lightwell::plot
