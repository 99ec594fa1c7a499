#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace bench {

/// The median wall-clock time of `work`, in microseconds, after a quarter as many warm-up runs.
template <class Work>
double median_time(int runs, const Work& work) {
    using Clock = std::chrono::steady_clock;
    std::vector<double> times;
    for (int run = -(runs + 3) / 4; run < runs; ++run) {
        const Clock::time_point start = Clock::now();
        work();
        if (run >= 0) {
            times.push_back(
                std::chrono::duration<double, std::micro>(Clock::now() - start).count());
        }
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

/// The time a frame when they come back to back: the median of five batches, each drained.
template <class Frame, class Drain>
double time_per_frame(int frames, const Frame& frame, const Drain& drain) {
    const auto batch = [&] {
        for (int index = 0; index < frames; ++index) {
            frame();
        }
        drain();
    };
    return median_time(5, batch) / frames;
}

}  // namespace bench
