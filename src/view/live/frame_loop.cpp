#include "view/live/frame_loop.hpp"

#include <csignal>
#include <cstdlib>
#include <vector>

#include "core/errors.hpp"
#include "view/figure/figure_state.hpp"
#include "view/frame/pacing.hpp"

namespace lightwell::view {
namespace {

using namespace std::chrono_literals;

thread_local const FrameLoop* running_here = nullptr;

struct OpenViewers {
    std::mutex mutex;
    std::vector<std::weak_ptr<FrameLoop>> states;
};

OpenViewers& open_viewers() {
    static auto* viewers = new OpenViewers;
    return *viewers;
}

/// A thread that draws while the drivers shut down would crash the process as it exits.
void close_at_exit(const std::shared_ptr<FrameLoop>& state) {
    const std::scoped_lock lock(open_viewers().mutex);
    std::erase_if(open_viewers().states, [](const auto& other) { return other.expired(); });
    open_viewers().states.push_back(state);
    // Registered anew each time, so that it runs before the handlers of drivers loaded since.
    (void)std::atexit([] {
        for (const auto& weak : std::exchange(open_viewers().states, {})) {
            if (const auto open = weak.lock()) {
                open->close();
            }
        }
    });
}

/// Ctrl-C and the like belong to the program's own threads.
void block_outside_signals() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGALRM, SIGCHLD, SIGUSR1, SIGUSR2}) {
        sigaddset(&signals, signal);
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

FrameLoop::FrameLoop(const Figure& figure, const ViewerOptions& options)
    : figure_(figure), options_(options), scene_(FigureAccess::scene(figure)) {
    process_.start();
}

FrameLoop::~FrameLoop() {
    if (process_.is_in_child()) {
        [[maybe_unused]] const auto* parents_thread = thread_.release();
        [[maybe_unused]] const auto* parents_condition = changed_.release();
    } else if (thread_ && thread_->joinable()) {
        // Only the thread itself can hold the last reference before it was joined.
        thread_->detach();
    }
}

std::shared_ptr<FrameLoop> FrameLoop::start(const Figure& figure, const ViewerOptions& options,
                                            const SinkFactory& make_sink) {
    auto state = std::make_shared<FrameLoop>(figure, options);
    {
        const std::scoped_lock lock(state->joining_);
        state->thread_ =
            std::make_unique<std::thread>([state, &make_sink] { state->run(make_sink); });
    }
    try {
        std::unique_lock lock(state->mutex_);
        state->wait_for(lock, Seconds::max(), [&] { return state->served_ > 0; });
    } catch (...) {
        state->close();
        throw;
    }
    close_at_exit(state);
    return state;
}

void FrameLoop::run(const SinkFactory& make_sink) noexcept {
    running_here = this;
    block_outside_signals();
    pthread_setname_np(pthread_self(), "lightwell-view");
    std::exception_ptr failure;
    try {
        const auto viewer = scene_.add_viewer();
        show_until_closed(*make_sink());
    } catch (const std::exception& error) {
        failure = std::current_exception();
        if (served_ > 0) {
            core::warn(fmt::format("a viewer has closed: {}", error.what()));
        }
    } catch (...) {
        failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    failure_ = failure;
    is_open_ = false;
    changed_->notify_all();
}

void FrameLoop::show_until_closed(Sink& sink) {
    // With nobody watching, a rare update still gives whoever comes a recent picture.
    const auto follow_audience = [&] {
        update_period_ = sink.is_watched() ? sink.frame_period() : 1s;
    };
    follow_audience();
    const bool is_paced = options_.vsync || options_.headless;
    bool ignores_captures = core::ignore_other_threads_captures();
    Pacer pacer;
    serve_requests(sink);
    // Looking for updates, where they could wake it, keeps system calls out of the user's `update`.
    for (Seconds patience = 0s; !wants_to_close_ && sink.handle_input(patience);) {
        ignores_captures = ignores_captures || core::ignore_other_threads_captures();
        follow_audience();
        const auto advance = sink.is_urgent() ? sink.frame_period() : 0s;
        if (!serve_requests(sink) && (pacer.is_due(advance) || !is_paced)) {
            sink.take_updates(FrameSource::Updates::finished);
            if (sink.is_outdated()) {
                // From the frame's start, as a driver that is busy can make it take most of a
                // period.
                pacer.count_frame(sink.frame_period());
                sink.present();
                ++frames_;
            }
        }
        const bool is_live = plot::Clock::now() - scene_.last_update() < 500ms;
        patience = is_live || sink.is_outdated() ? 1ms : 8ms;
    }
}

bool FrameLoop::serve_requests(Sink& sink) {
    std::unique_lock lock(mutex_);
    const std::uint64_t requests = requests_;
    const bool reads = readers_ > 0;
    if (requests == served_) {
        return false;
    }
    lock.unlock();
    sink.take_updates(FrameSource::Updates::all);
    if (sink.is_outdated() || (frames_ == 0 && sink.is_watched())) {
        sink.present();
        ++frames_;
    }
    std::optional<Array> frame;
    if (reads) {
        frame = sink.read_back();
    }
    lock.lock();
    if (frame) {
        read_frame_ = std::move(frame);
    }
    served_ = requests;
    changed_->notify_all();
    return true;
}

template <class Condition>
bool FrameLoop::wait_for(std::unique_lock<std::mutex>& lock, Seconds timeout, Condition condition) {
    if (running_here == this) {
        core::fail(ErrorKind::misuse, "a handler cannot wait for the viewer that runs it");
    }
    const auto is_over = [&] { return !is_open_ || condition(); };
    if (timeout < 24h * 365) {
        changed_->wait_for(lock, timeout, is_over);
    } else {
        changed_->wait(lock, is_over);
    }
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    return condition();
}

bool FrameLoop::is_due() const {
    return is_open_ && !scene_.is_paused() &&
           is_update_due(plot::Clock::now(), scene_.last_update(), update_period_);
}

bool FrameLoop::is_open() const {
    return is_open_ && !process_.is_in_child();
}

bool FrameLoop::wait(Seconds timeout) {
    if (process_.is_in_child()) {
        return true;
    }
    std::unique_lock lock(mutex_);
    return wait_for(lock, timeout, [&] { return !is_open_; });
}

bool FrameLoop::flush(Seconds timeout) {
    if (process_.is_in_child()) {
        return false;
    }
    std::unique_lock lock(mutex_);
    const std::uint64_t request = ++requests_;
    return wait_for(lock, timeout, [&] { return served_ >= request; });
}

Array FrameLoop::read() {
    if (!options_.headless) {
        core::fail(ErrorKind::misuse,
                   "only a headless viewer can be read; render the figure instead");
    }
    if (!process_.is_in_child()) {
        std::unique_lock lock(mutex_);
        const std::uint64_t request = ++requests_;
        ++readers_;
        const bool is_served = wait_for(lock, Seconds::max(), [&] { return served_ >= request; });
        --readers_;
        if (is_served) {
            return *read_frame_;
        }
    }
    core::fail(ErrorKind::misuse, "the viewer is closed, so it has no frame to read");
}

void FrameLoop::close() noexcept {
    wants_to_close_ = true;
    if (running_here == this || process_.is_in_child()) {
        return;
    }
    const std::scoped_lock lock(joining_);
    if (thread_->joinable()) {
        thread_->join();
    }
}

}  // namespace lightwell::view
