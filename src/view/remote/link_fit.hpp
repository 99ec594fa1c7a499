#pragma once

#include <chrono>
#include <optional>

namespace lightwell::view {

/// How a moving frame is sent.
struct Encoding {
    int quality;
    int shrink = 1;  ///< By which both sides are divided.

    friend bool operator==(const Encoding&, const Encoding&) = default;
};

/// Fits moving frames to a slow link: it lowers their quality, and then their size, for as long as
/// that raises their rate, and raises them again when the link has room.
class LinkFit {
public:
    using Clock = std::chrono::steady_clock;

    explicit LinkFit(int best_quality) : best_quality_(best_quality) {}

    /// `was_held_up` says that the frame had to wait for a page whose link was full.
    void count_frame(Clock::time_point now, bool was_held_up);

    [[nodiscard]] Encoding encoding() const;

private:
    void judge(Clock::time_point now);
    void move_to(int level);

    int best_quality_;
    int level_ = 0;

    // The frames since the last judgement. The first two after a change queue behind older ones.
    int frames_ = 0;
    int held_up_ = 0;
    Clock::time_point first_{};
    Clock::time_point last_{};

    /// The time between frames at the level from which it has been going down, and that level.
    struct Descent {
        int from;
        Clock::duration interval;
    };
    std::optional<Descent> descent_;
    Clock::time_point no_descent_until_{};
    Clock::time_point no_ascent_until_{};
    Clock::duration patience_ = std::chrono::seconds(1);
};

}  // namespace lightwell::view
