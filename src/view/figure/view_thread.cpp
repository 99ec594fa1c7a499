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

bool ViewThread::is_stuck_on_display() const {
    return place_ == Place::display &&
           plot::Clock::now() - on_display_since_.load() > std::chrono::seconds(3);
}

bool ViewThread::strand() {
    Place place = place_;
    return place != Place::own_code && place_.compare_exchange_strong(place, Place::stranded);
}

void ViewThread::return_to_own_code() {
    Place place = place_;
    while (place == Place::stranded || !place_.compare_exchange_strong(place, Place::own_code)) {
        pause();
    }
}

ViewThread::OnDisplay::OnDisplay() : thread_(this_view_thread) {
    if (thread_ != nullptr && thread_->place_ != Place::own_code) {
        thread_ = nullptr;
    }
    enter();
}

ViewThread::OnDisplay::~OnDisplay() {
    if (thread_ != nullptr) {
        thread_->return_to_own_code();
    }
}

void ViewThread::OnDisplay::enter() {
    if (thread_ != nullptr) {
        thread_->on_display_since_ = plot::Clock::now();
        thread_->place_ = Place::display;
    }
}

void ViewThread::OnDisplay::leave_unless_stopping() {
    if (thread_ != nullptr) {
        thread_->return_to_own_code();
        if (thread_->must_stop()) {
            throw kernel::Interrupted();
        }
    }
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
        thread_.return_to_own_code();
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
    if (thread == nullptr || thread->place_ != Place::own_code) {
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
