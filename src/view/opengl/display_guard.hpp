#pragma once

#include <atomic>
#include <csignal>

namespace lightwell::view {

/// Keeps Xlib from ending the process when one of Lightwell's own connections breaks, or a request
/// on it fails. Errors on any other connection go where they went before.
class DisplayGuard {
public:
    /// The guard of that `Display`, which must never be closed. Null if Xlib is not loaded.
    [[nodiscard]] static DisplayGuard* of(void* display);

    /// Forgets earlier errors, and notices from now on if that window is destroyed.
    void watch_window(unsigned long window);

    /// Takes back the process's handler of broken connections, if another has been set since.
    static void renew();

    [[nodiscard]] bool is_broken() const { return is_broken_; }
    [[nodiscard]] bool has_lost_window() const { return has_lost_window_; }

    /// Hold it around calls that may write to the server: a broken socket would raise SIGPIPE.
    class Calls {
    public:
        Calls();
        ~Calls();
        Calls(const Calls&) = delete;
        Calls& operator=(const Calls&) = delete;

    private:
        sigset_t before_{};
    };

private:
    struct Hooks;

    DisplayGuard(void* display, DisplayGuard* next) : display_(display), next_(next) {}

    void* display_;
    DisplayGuard* next_;
    std::atomic<unsigned long> window_ = 0;
    std::atomic<bool> is_broken_ = false;
    std::atomic<bool> has_lost_window_ = false;
};

}  // namespace lightwell::view
