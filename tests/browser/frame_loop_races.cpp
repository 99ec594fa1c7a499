// Works the frame loop from every side at once, for ThreadSanitizer to watch.

#include <sched.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <thread>
#include <vector>

#include <fmt/core.h>

#include <lightwell/view/relay.hpp>

#include "view/live/frame_loop.hpp"
#include "view/remote/remote_sink.hpp"

namespace lightwell {
namespace {

using namespace std::chrono_literals;

constexpr std::array messages{"size 160 120 1",
                              "press 1 0 0.5 0.5",
                              "move 0 0 0.6 0.4",
                              "key c 0",
                              "release 1 0 0.6 0.4",
                              "scroll 1 0 0.5 0.5",
                              "key space 0",
                              "key space 0",
                              "save",
                              "size 120 90 1",
                              "key r 0"};

struct Tally {
    std::atomic<int> keys = 0;
    std::array<std::atomic<int>, 3> pictures{};
    std::atomic<int> relayed = 0;

    [[nodiscard]] bool has_motion() const {
        return keys >= 20 && pictures[0] >= 40 && pictures[2] >= 3 && relayed >= 10;
    }
};

/// A page that comes, uses every control, and goes.
void visit(view::Audience& audience, Tally& tally, bool is_idle) {
    const view::Audience::Id id = *audience.join([] {});
    for (const char* message : messages) {
        audience.hear(id, "ready");
        audience.hear(id, is_idle ? "ready" : message);
        std::this_thread::sleep_for(6ms);
        while (const auto delivery = audience.next(id)) {
            ++tally.pictures.at(static_cast<std::size_t>(delivery->picture->kind));
        }
    }
    audience.leave(id);
}

int run() {
    Array field(DType::float32, {40, 50});
    std::fill_n(static_cast<float*>(field.data()), 40 * 50, 1.0F);
    Figure figure({.size = Size{160, 120}});
    Image image = figure.image(field);
    Tally tally;
    figure.on_key([&](const KeyEvent&) {
        figure.set_title(fmt::format("{}", ++tally.keys));
        return false;
    });
    const auto audience = std::make_shared<view::Audience>();
    const auto viewer = view::FrameLoop::start(
        figure, {}, [&] { return std::make_unique<view::RemoteSink>(figure, audience, 80); });
    Relay relay(figure);
    const auto deadline = plot::Clock::now() + 60s;
    const auto is_early = [&] { return plot::Clock::now() < deadline && viewer->is_open(); };

    std::vector<std::jthread> threads;
    const auto repeat = [&](auto step) {
        threads.emplace_back([&, step] {
            while (!tally.has_motion() && is_early()) {
                step();
                std::this_thread::sleep_for(1ms);
            }
        });
    };
    for (int page = 0; page < 3; ++page) {
        repeat([&] { visit(*audience, tally, false); });
    }
    repeat([&] {
        image.update(field);
        (void)viewer->is_due();
    });
    repeat([&] {
        (void)figure.render();
        (void)viewer->flush(1s);
        std::this_thread::sleep_for(20ms);
    });
    repeat([&] { relay.send("ready"); });
    repeat([&] { tally.relayed += relay.receive(10ms) ? 1 : 0; });
    threads.clear();
    relay.close();

    // The picture comes to rest for a page that stays.
    const view::Audience::Id stayer = *audience->join([] {});
    while (tally.pictures[1] == 0 && is_early()) {
        visit(*audience, tally, true);
    }
    audience->leave(stayer);
    const bool has_seen_all = tally.has_motion() && tally.pictures[1] > 0 && viewer->is_open();
    viewer->close();
    std::puts(has_seen_all ? "every kind of picture came" : "FAILED: the frame loop has stalled");
    return has_seen_all ? 0 : 1;
}

}  // namespace
}  // namespace lightwell

int main() try {
    // On one processor TBB starts no threads, whose own locks the sanitizer could not see.
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    (void)sched_setaffinity(0, sizeof one, &one);
    return lightwell::run();
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
