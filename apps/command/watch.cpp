#include "watch.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

namespace lightwell::command {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

std::atomic<bool> interrupted = false;

/// Adds a frame if its time has come. Returns how long it is until the next.
Seconds keep_recording(Recorder& recorder, double fps, Clock::time_point start) {
    const auto until_next = [&] {
        return Seconds(static_cast<double>(recorder.frames()) / fps) - (Clock::now() - start);
    };
    if (until_next() <= 0s) {
        recorder.add_frame();
    }
    return std::max<Seconds>(until_next(), 0s);
}

}  // namespace

void catch_interrupts() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        // Under nohup, a hang-up is to stay ignored.
        if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = [](int) { interrupted = true; };
            action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
            (void)sigaction(signal, &action, nullptr);
        }
    }
}

bool is_interrupted() {
    return interrupted;
}

void watch(Window& window, Recorder& recorder, double fps) {
    const Clock::time_point start = Clock::now();
    while (window.is_open() && !is_interrupted()) {
        const Seconds rest = keep_recording(recorder, fps, start);
        if (window.due()) {
            window.present();
        } else {
            std::this_thread::sleep_for(std::min<Seconds>(rest, 2ms));
        }
    }
}

void watch(const Server& server, Recorder* recorder, double fps) {
    constexpr Seconds longest_rest = 50ms;
    const Clock::time_point start = Clock::now();
    for (bool is_over = false; !is_over;) {
        const Seconds rest =
            recorder != nullptr ? keep_recording(*recorder, fps, start) : longest_rest;
        is_over = server.wait(std::min(rest, longest_rest)) || is_interrupted();
    }
}

}  // namespace lightwell::command
