#include "view/opengl/display_guard.hpp"

#include <ctime>
#include <mutex>

#include "core/shared_library.hpp"

namespace lightwell::view {
namespace {

/// The little of Xlib that is needed, declared here so that the build does without it.
struct Xlib {
    struct ErrorEvent {
        int type;
        void* display;
        unsigned long resource;
        unsigned long serial;
        unsigned char code;
    };
    using BreakHandler = int(void* display);
    using ExitHandler = void(void* display, void* payload);
    /// Returns whether the process's handler is to hear of the error.
    using ErrorFilter = int(void* display, ErrorEvent* event, void* wire);

    BreakHandler* (*set_break_handler)(BreakHandler*) = nullptr;
    void (*set_exit_handler)(void*, ExitHandler*, void*) = nullptr;  ///< From libX11 1.7.
    ErrorFilter* (*set_error_filter)(void*, int code, ErrorFilter*) = nullptr;
    void (*unlock)(void*) = nullptr;
};

/// Call it only once a display is open.
const Xlib& xlib() {
    static const Xlib functions = [] {
        const auto library = core::SharedLibrary::already_loaded("libX11.so.6");
        Xlib found;
        library.load("XSetIOErrorHandler", found.set_break_handler);
        library.load("XSetIOErrorExitHandler", found.set_exit_handler);
        library.load("XESetWireToError", found.set_error_filter);
        library.load("XUnlockDisplay", found.unlock);
        return found;
    }();
    return functions;
}

sigset_t only_broken_pipe() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    return signals;
}

}  // namespace

struct DisplayGuard::Hooks {
    static inline std::mutex mutex;
    /// A list that only grows, so that Xlib's callbacks need no lock.
    static inline std::atomic<DisplayGuard*> newest = nullptr;
    static inline std::atomic<Xlib::BreakHandler*> first_other = nullptr;
    static inline std::atomic<Xlib::BreakHandler*> last_other = nullptr;

    static DisplayGuard* find(const void* display) {
        DisplayGuard* guard = newest;
        while (guard != nullptr && guard->display_ != display) {
            guard = guard->next_;
        }
        return guard;
    }

    static int on_break(void* display) {
        if (DisplayGuard* guard = find(display)) {
            guard->is_broken_ = true;
            return 0;
        }
        // The user's handler may pass the error on to the one before it, which was this.
        thread_local bool is_passing_on = false;
        Xlib::BreakHandler* other = is_passing_on ? first_other : last_other;
        is_passing_on = true;
        const int result = other(display);
        is_passing_on = false;
        return result;
    }

    /// Xlib has locked the display for an exit, and would keep other threads out for ever.
    static void in_place_of_exit(void* display, void* /*payload*/) { xlib().unlock(display); }

    static int on_error(void* display, Xlib::ErrorEvent* event, void* /*wire*/) {
        constexpr int bad_window = 3;
        constexpr int bad_drawable = 9;
        DisplayGuard& guard = *find(display);
        if ((event->code == bad_window || event->code == bad_drawable) &&
            event->resource == guard.window_) {
            guard.has_lost_window_ = true;
        }
        return 0;
    }
};

DisplayGuard* DisplayGuard::of(void* display) {
    if (display == nullptr || xlib().set_error_filter == nullptr) {
        return nullptr;
    }
    std::unique_lock lock(Hooks::mutex);
    DisplayGuard* guard = Hooks::find(display);
    if (guard == nullptr) {
        Hooks::newest = guard = new DisplayGuard(display, Hooks::newest);
        for (int code = 1; code < 256; ++code) {
            xlib().set_error_filter(display, code, Hooks::on_error);
        }
        if (xlib().set_exit_handler != nullptr) {
            xlib().set_exit_handler(display, Hooks::in_place_of_exit, nullptr);
        }
    }
    lock.unlock();
    renew();
    return guard;
}

void DisplayGuard::renew() {
    // Without a way to keep Xlib from exiting, its own handler at least says why.
    if (Hooks::newest == nullptr || xlib().set_exit_handler == nullptr) {
        return;
    }
    const std::scoped_lock lock(Hooks::mutex);
    if (Xlib::BreakHandler* other = xlib().set_break_handler(Hooks::on_break);
        other != Hooks::on_break) {
        Hooks::last_other = other;
        Hooks::first_other = Hooks::first_other == nullptr ? other : Hooks::first_other.load();
    }
}

void DisplayGuard::watch_window(unsigned long window) {
    window_ = window;
    has_lost_window_ = false;
}

DisplayGuard::Calls::Calls() {
    const sigset_t signals = only_broken_pipe();
    pthread_sigmask(SIG_BLOCK, &signals, &before_);
}

DisplayGuard::Calls::~Calls() {
    if (sigismember(&before_, SIGPIPE) == 0) {
        const sigset_t signals = only_broken_pipe();
        const timespec at_once{};
        (void)sigtimedwait(&signals, nullptr, &at_once);
        pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    }
}

}  // namespace lightwell::view
