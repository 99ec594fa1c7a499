#pragma once

#include <atomic>
#include <csignal>
#include <functional>

#include "core/queue.hpp"
#include "kernel/interruption.hpp"
#include "plot/data/scene_mutex.hpp"

namespace lightwell::view {

/// A viewer's thread, as the threads that wait for it, and the handlers that it calls, see it.
class ViewThread final : private kernel::Interrupter {
public:
    explicit ViewThread(const plot::SceneMutex& scene) : scene_(scene) {}

    /// Makes the calling thread the viewer's. Its CPU frames can then be interrupted, and signals
    /// such as Ctrl-C go to the program's own threads.
    class Scope {
    public:
        explicit Scope(ViewThread& thread);
        ~Scope();
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        core::BackgroundThread background_;
        kernel::Interruptible interruptible_;
    };

    [[nodiscard]] bool is_this_one() const;

    void ask_to_stop() { must_stop_ = true; }
    [[nodiscard]] bool must_stop() const { return must_stop_; }

    /// Whether CPU work from now on, once it has taken longer than `patience`, is interrupted for a
    /// thread that waits for the figure.
    void set_giving_way(bool gives_way);
    static constexpr std::chrono::milliseconds patience{250};

    [[nodiscard]] bool is_in_handler() const { return place_ == Place::handler; }
    /// Whether it has been `OnDisplay` for so long that the display may never answer.
    [[nodiscard]] bool is_stuck_on_display() const;
    /// Its time there counts from now.
    void excuse_display() { on_display_since_ = plot::Clock::now(); }
    /// For its own thread: whether a change to the figure now is likely to be a handler's answer.
    [[nodiscard]] bool has_just_run_handler() const;
    /// If it is in a handler or `OnDisplay`, it will sleep for ever after that. Returns whether so.
    bool strand();

    /// Calls the user's code as one of their own threads would. On a viewer's thread that must
    /// stop, it throws `Interrupted` before or after.
    static bool call_handler(const std::function<bool()>& handler);

    /// Hold it around calls that may wait for the display, and use nothing of the figure's: a
    /// viewer may count as closed meanwhile. On any other thread it does nothing.
    class OnDisplay {
    public:
        OnDisplay();
        ~OnDisplay();
        OnDisplay(const OnDisplay&) = delete;
        OnDisplay& operator=(const OnDisplay&) = delete;

        /// Runs work that does use the figure; or if the viewer must stop, throws `Interrupted`.
        template <class Work>
        void use_figure(const Work& work) {
            leave_unless_stopping();
            work();
            enter();
        }

    private:
        void enter();
        void leave_unless_stopping();

        ViewThread* thread_;
    };

private:
    enum class Place : std::uint8_t { own_code, handler, display, stranded };
    class InHandler;

    /// For its own thread, which sleeps here for ever if it has been stranded.
    void return_to_own_code();
    [[nodiscard]] bool wants_stop() const override;

    const plot::SceneMutex& scene_;
    sigset_t users_signals_{};
    plot::Clock::time_point handler_returned_{};
    std::atomic<bool> must_stop_ = false;
    std::atomic<Place> place_ = Place::own_code;
    std::atomic<plot::Clock::time_point> on_display_since_{};
    std::atomic<plot::Clock::time_point> gives_way_from_ = plot::Clock::time_point::max();
};

}  // namespace lightwell::view
