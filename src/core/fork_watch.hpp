#pragma once

#include <atomic>

namespace lightwell::core {

/// Notices a fork. A child inherits objects, but not the threads and drivers that serve them.
/// Asking is far cheaper than `getpid`, and safe from any thread.
class ForkWatch {
public:
    /// Makes the calling process the one that owns whatever is watched.
    void start();

    /// Whether this process was forked from that one. False before `start`.
    [[nodiscard]] bool is_in_child() const;

private:
    static constexpr int not_started = -1;

    std::atomic<int> forks_at_start_ = not_started;
};

}  // namespace lightwell::core
