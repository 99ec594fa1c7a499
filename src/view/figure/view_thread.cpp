#include "view/figure/view_thread.hpp"

#include <unistd.h>

namespace lightwell::view {
namespace {

thread_local ViewThread* this_view_thread = nullptr;

/// Keeps the mask from before in `previous`, unless that is null.
void block_outside_signals(sigset_t* previous) {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGALRM, SIGCHLD, SIGUSR1, SIGUSR2}) {
        sigaddset(&signals, signal);
    }
    pthread_sigmask(SIG_BLOCK, &signals, previous);
}

}  // namespace

ViewThread::Scope::Scope(ViewThread& thread) : interruptible_(&thread) {
    this_view_thread = &thread;
    block_outside_signals(&thread.users_signals_);
    pthread_setname_np(pthread_self(), "lightwell-view");
}

ViewThread::Scope::~Scope() {
    this_view_thread = nullptr;
}

bool ViewThread::is_this_one() const {
    return this_view_thread == this;
}

void ViewThread::set_giving_way(bool gives_way) {
    gives_way_from_ = gives_way ? plot::Clock::now() + patience : plot::Clock::time_point::max();
}

bool ViewThread::wants_stop() const {
    return must_stop_ || (scene_.is_awaited() && plot::Clock::now() >= gives_way_from_.load());
}

bool ViewThread::has_just_run_handler() const {
    return plot::Clock::now() - handler_returned_ < std::chrono::milliseconds(100);
}

bool ViewThread::strand() {
    Place expected = Place::handler;
    return place_.compare_exchange_strong(expected, Place::stranded) || expected == Place::stranded;
}

class ViewThread::InHandler {
public:
    explicit InHandler(ViewThread& thread) : thread_(thread) {
        // A process that the handler starts inherits the mask.
        pthread_sigmask(SIG_SETMASK, &thread.users_signals_, nullptr);
        thread.place_ = Place::handler;
    }

    ~InHandler() {
        block_outside_signals(nullptr);
        Place expected = Place::handler;
        while (!thread_.place_.compare_exchange_strong(expected, Place::own_code)) {
            expected = Place::handler;
            pause();
        }
    }

    InHandler(const InHandler&) = delete;
    InHandler& operator=(const InHandler&) = delete;

private:
    ViewThread& thread_;
    core::BackgroundThread not_in_background_{false};
    kernel::Interruptible not_interruptible_{nullptr};
};

bool ViewThread::call_handler(const std::function<bool()>& handler) {
    ViewThread* thread = this_view_thread;
    // A handler may present a window of its own, which has handlers too.
    if (thread == nullptr || thread->is_in_handler()) {
        return handler();
    }
    bool is_taken = false;
    if (!thread->must_stop()) {
        const InHandler inside(*thread);
        is_taken = handler();
        thread->handler_returned_ = plot::Clock::now();
    }
    if (thread->must_stop()) {
        throw kernel::Interrupted();
    }
    return is_taken;
}

}  // namespace lightwell::view
