// A ripple tank that anyone may watch with example-viewer, or not. It uses no OpenGL.

#include <array>
#include <charconv>
#include <chrono>
#include <iostream>
#include <limits>
#include <string_view>
#include <thread>

#include <lightwell/core/array.hpp>
#include <lightwell/share/process.hpp>

#include "kernels.hpp"

namespace lw = lightwell;
using namespace std::chrono_literals;

namespace {

/// 0 if the text is no number.
long to_number(std::string_view text) {
    long number = 0;
    const char* end = text.data() + text.size();
    return std::from_chars(text.data(), end, number).ptr == end ? number : 0;
}

}  // namespace

int main(int argc, char** argv) try {
    const long steps = argc == 3 ? to_number(argv[2]) : std::numeric_limits<long>::max();
    if (argc < 2 || argc > 3 || argv[1][0] == '-' || steps <= 0) {
        throw std::runtime_error("the arguments are SOCKET [STEPS], with at least 1 step");
    }
    constexpr int width = 601;
    constexpr int height = 401;
    const lw::Device device = lw::Device::best();
    const std::array water{lw::Array(lw::DType::float32, {height, width}, device),
                           lw::Array(lw::DType::float32, {height, width}, device)};
    const auto ring = lw::RingSender::listen(argv[1], std::int64_t{width} * height * 4, device);

    for (long step = 0; step < steps; ++step) {
        std::this_thread::sleep_for(2ms);  // Slow enough to watch.
        const lw::Array& next = water.at(step % 2);
        example::step_ripples(water.at(1 - step % 2), next.view(), step);
        const bool is_last = step + 1 == steps;
        if (!ring.has_viewer() && !is_last) {
            continue;
        }
        // With no free slot the viewer is behind, and misses this step. Only the last one waits.
        if (auto frame = ring.acquire(next.stream(), is_last ? 5s : 0s)) {
            example::paint_ripples(next, frame.data());
            frame.send({height, width, 4});
        }
    }

    std::cout << "done; the last frame waits for a viewer" << std::endl;  // NOLINT(*-avoid-endl)
    while (!ring.has_viewer()) {
        std::this_thread::sleep_for(10ms);
    }
} catch (const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
