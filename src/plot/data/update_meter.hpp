#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <optional>

#include "core/stopwatch.hpp"
#include "plot/data/scene_mutex.hpp"

namespace lightwell::plot {

/// Tells a steady cost from that of setting up, which allocates and loads kernels only once.
class WarmUp {
public:
    void begin();
    /// Whether the work since `begin` is no guide to later work.
    [[nodiscard]] bool end();

private:
    std::uint64_t allocations_ = 0;
    int in_a_row_ = 0;
};

/// Measures what the job spends on rounds of updates. A round runs from a `due` that was true to
/// the last update before the next `due`. Any thread may call it, and no call waits for a device.
class UpdateMeter {
public:
    struct Reading {
        /// Of all rounds so far. One that the device has not reached counts as much as the last.
        core::Seconds total{};
        /// Several rounds are under way, and none has been measured yet.
        bool is_blind = false;
    };

    /// `stream` carries the job's work. Without it, the last update's serves if it was a default
    /// stream, as no other is sure to exist still.
    /// Returns false, and begins none, while that stream is being captured.
    bool begin_round(const void* viewer, std::optional<Stream> stream);
    /// A job may ask all its viewers first, so another's round goes on until it has an update.
    void end_round(const void* viewer);
    [[nodiscard]] bool is_in_round() const { return is_in_round_; }
    /// Whether the round has had one yet.
    [[nodiscard]] bool has_update();

    /// These two go around each update that belongs to the round.
    void before_update(const core::Queue& queue);
    void after_update(const core::Queue& queue);
    /// For any update.
    void note_queue(const core::Queue& queue);

    [[nodiscard]] Reading read();

private:
    struct Round {
        const void* viewer = nullptr;
        core::Stopwatch on_device;
        Clock::time_point start;
        std::optional<Clock::time_point> end;
        bool knows_stream = false;
        /// The device had the job's earlier work to do throughout, so the host's time was free.
        bool was_ahead = false;
        core::Seconds estimate{};

        [[nodiscard]] std::optional<core::Seconds> cost() const;
    };

    [[nodiscard]] Round& round(std::size_t number) { return rounds_.at(number % rounds_.size()); }

    std::atomic<bool> is_in_round_ = false;
    std::atomic<bool> has_used_cuda_ = false;
    std::mutex mutex_;
    /// Those from `measured_` to `ended_` wait for the device, and the next is the open one.
    std::array<Round, 8> rounds_;
    std::size_t measured_ = 0;
    std::size_t ended_ = 0;
    WarmUp warm_up_;
    /// That of the last update. Only its context may be used.
    core::Queue last_queue_;
    core::Seconds total_{};
    std::array<core::Seconds, 2> recent_costs_{};
};

}  // namespace lightwell::plot
