#include "view/remote/link_fit.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace lightwell::view {
namespace {

using namespace std::chrono_literals;

/// Each takes roughly half the bytes of the one before.
constexpr auto ladder =
    std::to_array<Encoding>({{100, 1}, {55, 1}, {30, 1}, {45, 2}, {35, 3}, {30, 4}});
constexpr int lowest_level = ladder.size() - 1;

/// Frames that come this often look like motion, and are not worth a worse picture.
constexpr auto smooth = 40ms;

}  // namespace

Encoding LinkFit::encoding() const {
    const Encoding step = ladder.at(level_);
    return {std::min(step.quality, best_quality_), step.shrink};
}

void LinkFit::count_frame(Clock::time_point now, bool was_held_up) {
    // After so long the page was hidden, or the picture at rest.
    if (now - std::exchange(last_, now) > 5s) {
        frames_ = 0;
    }
    if (frames_ <= 0) {
        first_ = now;
        held_up_ = 0;
    } else {
        held_up_ += was_held_up ? 1 : 0;
    }
    if (++frames_ > 4 && now - first_ >= 250ms) {
        judge(now);
    }
}

void LinkFit::judge(Clock::time_point now) {
    const int intervals = std::exchange(frames_, 0) - 1;
    const Clock::duration interval = (now - first_) / intervals;
    const bool is_slow = 4 * held_up_ >= 3 * intervals && interval > smooth;
    const std::optional<Descent> descent = std::exchange(descent_, std::nullopt);
    const bool has_helped = !descent || interval < descent->interval * 9 / 10;
    if (!is_slow) {
        if (level_ > 0 && 4 * held_up_ < intervals && now >= no_ascent_until_) {
            move_to(level_ - 1);
        }
    } else if (!has_helped && (level_ - descent->from > 1 || level_ == lowest_level)) {
        // The link is long rather than narrow, and no smaller picture would come sooner.
        move_to(descent->from);
        no_descent_until_ = now + 30s;
    } else if (level_ < lowest_level && now >= no_descent_until_) {
        descent_ = has_helped ? Descent{level_, interval} : descent;
        // A link that is only just too narrow for the better level must not make it flicker.
        patience_ =
            now - no_ascent_until_ > 30s ? 1s : std::min<Clock::duration>(2 * patience_, 16s);
        no_ascent_until_ = now + patience_;
        move_to(level_ + 1);
    }
}

void LinkFit::move_to(int level) {
    level_ = level;
    frames_ = -2;
}

}  // namespace lightwell::view
