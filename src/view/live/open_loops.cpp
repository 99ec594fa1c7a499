#include "view/live/open_loops.hpp"

#include <pthread.h>

#include <cstdlib>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "core/errors.hpp"
#include "view/live/frame_loop.hpp"

namespace lightwell::view {
namespace {

struct OpenLoops {
    std::mutex mutex;
    std::vector<std::weak_ptr<FrameLoop>> loops;
    std::optional<std::thread::id> exiting_thread;
};

OpenLoops& open_loops() {
    static auto* instance = new OpenLoops;
    return *instance;
}

/// A forked child must not inherit the lock from a thread that it lacks.
[[maybe_unused]] const int guards_forks =
    pthread_atfork([] { open_loops().mutex.lock(); }, [] { open_loops().mutex.unlock(); },
                   [] { open_loops().mutex.unlock(); });

}  // namespace

void close_at_exit(const std::shared_ptr<FrameLoop>& loop) {
    OpenLoops& all = open_loops();
    const std::scoped_lock lock(all.mutex);
    if (all.exiting_thread.value_or(std::this_thread::get_id()) != std::this_thread::get_id()) {
        core::fail(ErrorKind::misuse, "cannot open a viewer, as the program is exiting");
    }
    std::erase_if(all.loops, [](const auto& other) { return other.expired(); });
    all.loops.push_back(loop);
    // Registered anew each time, so that it runs before the handlers of drivers loaded since.
    (void)std::atexit(close_open_loops);
}

void close_open_loops() {
    std::unique_lock lock(open_loops().mutex);
    open_loops().exiting_thread = std::this_thread::get_id();
    const auto loops = std::exchange(open_loops().loops, {});
    lock.unlock();
    for (const auto& weak : loops) {
        if (const auto open = weak.lock()) {
            open->close_for_exit();
        }
    }
}

}  // namespace lightwell::view
