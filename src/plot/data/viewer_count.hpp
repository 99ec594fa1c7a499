#pragma once

#include <atomic>

#include "core/fork_watch.hpp"

namespace lightwell::plot {

/// How many threads draw a scene on their own schedule.
class ViewerCount {
public:
    /// Counts one for as long as it lives.
    class Share {
    public:
        explicit Share(ViewerCount& viewers);
        ~Share() { --viewers_.count_; }
        Share(const Share&) = delete;
        Share& operator=(const Share&) = delete;

    private:
        ViewerCount& viewers_;
    };

    [[nodiscard]] bool any() const { return count_ > 0; }

    /// Throws `misuse` in a process that was forked while there were some. It lacks those threads,
    /// so a lock that one of them held would never come free.
    void require_own_process() const;

private:
    std::atomic<int> count_ = 0;
    core::ForkWatch process_;
};

}  // namespace lightwell::plot
