#include "plot/data/viewer_count.hpp"

#include <pthread.h>

#include "core/errors.hpp"

namespace lightwell::plot {
namespace {

/// The forks that led to this process. Reading it is far cheaper than `getpid`.
std::atomic<int> forks = 0;

}  // namespace

ViewerCount& ViewerCount::operator++() {
    [[maybe_unused]] static const int at_fork = pthread_atfork(nullptr, nullptr, [] { ++forks; });
    if (count_ == 0) {
        forks_at_start_ = forks.load();
    }
    ++count_;
    return *this;
}

ViewerCount& ViewerCount::operator--() {
    --count_;
    return *this;
}

void ViewerCount::require_own_process() const {
    if (count_ > 0 && forks_at_start_ != forks) {
        core::fail(ErrorKind::misuse,
                   "this figure was on show when the process forked, so only the parent can use "
                   "it; make a new figure in the child");
    }
}

}  // namespace lightwell::plot
