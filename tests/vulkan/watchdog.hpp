#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

#include "vulkan_side.hpp"

namespace lightwell::test {

/// Keeps a fault from hanging the run or the GPU. When its time is up it raises every timeline past
/// any wait, and if that does not bring the test to an end, it ends the process.
class Watchdog {
public:
    Watchdog(example::VulkanSide& vulkan, std::chrono::seconds limit)
        : vulkan_(vulkan), deadline_(Clock::now() + limit), thread_([this] { watch(); }) {}

    ~Watchdog() {
        {
            const std::scoped_lock lock(mutex_);
            is_over_ = true;
        }
        woken_.notify_all();
        thread_.join();
    }

    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;

    /// A new timeline, which it looks after.
    [[nodiscard]] VkSemaphore timeline() {
        const std::scoped_lock lock(mutex_);
        return timelines_.emplace_back(vulkan_.semaphore());
    }

    /// For a test that has failed, and may have left waits behind.
    void fire_now() {
        const std::scoped_lock lock(mutex_);
        deadline_ = std::min(deadline_, Clock::now());
    }

    [[nodiscard]] bool has_fired() {
        const std::scoped_lock lock(mutex_);
        return Clock::now() >= deadline_;
    }

private:
    using Clock = std::chrono::steady_clock;

    void watch() {
        using namespace std::chrono_literals;
        std::unique_lock lock(mutex_);
        // Again and again, as the signals that were held up set a timeline back.
        for (std::uint64_t value = 1U << 30;
             !woken_.wait_for(lock, 5ms, [&] { return is_over_; });) {
            if (Clock::now() > deadline_ + 5s) {
                (void)std::fputs("the test is stuck, though every timeline was raised\n", stderr);
                std::_Exit(1);
            }
            if (Clock::now() >= deadline_) {
                for (VkSemaphore each : timelines_) {
                    vulkan_.signal({each, ++value});
                }
            }
        }
    }

    example::VulkanSide& vulkan_;
    std::mutex mutex_;
    std::condition_variable woken_;
    std::vector<VkSemaphore> timelines_;
    Clock::time_point deadline_;
    bool is_over_ = false;
    std::thread thread_;
};

}  // namespace lightwell::test
