#include "core/fork_watch.hpp"

#include <pthread.h>

namespace lightwell::core {
namespace {

/// Those that led to this process, since any watch first started.
std::atomic<int> forks = 0;

}  // namespace

void ForkWatch::start() {
    [[maybe_unused]] static const int at_fork = pthread_atfork(nullptr, nullptr, [] { ++forks; });
    forks_at_start_ = forks.load();
}

bool ForkWatch::is_in_child() const {
    const int at_start = forks_at_start_;
    return at_start != not_started && at_start != forks;
}

}  // namespace lightwell::core
