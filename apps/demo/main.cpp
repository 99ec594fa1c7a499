// Shows a field live while a kernel computes it.

#include <chrono>
#include <cstdio>
#include <optional>
#include <string>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <lightwell/lightwell.hpp>

#include "ripples.hpp"

namespace {

namespace lw = lightwell;

struct Options {
    std::string device = "auto";
    int grid = 0;
    std::optional<double> seconds;
    std::optional<std::string> out;
    bool no_vsync = false;
};

/// Times the frames, and counts what the steady ones cost.
class Meter {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(Clock::now() - start_).count();
    }

    void count_frame() { ++frames_; }
    [[nodiscard]] double rate() const { return frames_ / seconds(); }

    void print(const lw::Counters& until) const {
        const lw::Counters cost = until - before_;
        fmt::print("frame rate: {:.0f} a second, over {} frames\n", rate(), frames_);
        fmt::print("cost:       {} bytes through the host, {} host waits, {} allocations\n",
                   cost.host_bytes, cost.host_waits, cost.allocations);
    }

private:
    using Clock = std::chrono::steady_clock;

    Clock::time_point start_ = Clock::now();
    lw::Counters before_ = lw::counters();
    int frames_ = 0;
};

void print_route(lw::Route route, const lw::gl::Context& context) {
    fmt::print("route:      {}, to {}\n", to_string(route), context.renderer());
    (void)std::fflush(stdout);
}

/// Empty, after saying why, where this machine cannot have a `Sink`.
template <class Sink, class... Arguments>
std::optional<Sink> try_to_open(const char* topic, const Arguments&... arguments) {
    try {
        return Sink(arguments...);
    } catch (const lw::Error& error) {
        if (error.kind() != lw::ErrorKind::unavailable) {
            throw;
        }
        fmt::print("{:<11} {}\n", topic, error.what());
        return std::nullopt;
    }
}

void show_in(lw::Window& window, lw::Figure& figure, const lw::Array& field,
             std::optional<double> seconds) {
    window.present();
    if (!window.is_open()) {
        return;
    }
    print_route(window.route(), window.context());
    fmt::print("controls:   drag to pan, scroll to zoom, H for help, Escape to quit\n");
    (void)std::fflush(stdout);
    Meter meter;
    Meter recent;
    lw::Counters while_open = lw::counters();
    while (window.is_open() && (!seconds || meter.seconds() < *seconds)) {
        while_open = lw::counters();
        demo::compute(field, meter.seconds());
        window.present();
        meter.count_frame();
        recent.count_frame();
        if (recent.seconds() >= 1) {
            figure.set_title(fmt::format("Three ripples on {}, {:.0f} frames a second",
                                         lw::device_name(field.device()), recent.rate()));
            recent = {};
        }
    }
    meter.print(while_open);
}

void show_headless(lw::Figure& figure, const lw::Array& field, double seconds,
                   const std::string& out) {
    auto offscreen = try_to_open<lw::Offscreen>("no OpenGL:", figure);
    const auto draw = [&] { offscreen ? offscreen->present() : (void)figure.render(); };
    draw();
    if (offscreen) {
        print_route(offscreen->route(), offscreen->context());
    } else {
        fmt::print("route:      none, as frames stay with the kernels\n");
    }
    Meter meter;
    do {
        demo::compute(field, meter.seconds());
        draw();
        meter.count_frame();
    } while (meter.seconds() < seconds);
    const lw::Counters before_reading = lw::counters();
    // Reading waits for the frames still queued, which the rate must include.
    const lw::Array frame = offscreen ? offscreen->read() : figure.render().to(lw::Device::cpu());
    meter.print(before_reading);
    lw::write_png(out, frame);
    fmt::print("wrote:      {}\n", out);
}

void run(const Options& options) {
    if (options.out) {
        lw::check_writable(*options.out);
    }
    lw::Device device = options.device == "cuda" ? lw::Device::cuda() : lw::Device::cpu();
    if (options.device == "auto") {
        device = lw::Device::best();
    }
    const bool on_cuda = device.kind == lw::DeviceKind::cuda;
    const int side = options.grid > 0 ? options.grid : (on_cuda ? 4096 : 512);
    const lw::Array field(lw::DType::float32, {side, side}, device);
    fmt::print("device:     {}, {}\n", to_string(device), lw::device_name(device));
    if (!on_cuda && options.device == "auto") {
        fmt::print("no CUDA:    {}\n", lw::cuda_status().reason);
    }
    fmt::print("field:      {0}x{0} float32\n", side);
    demo::compute(field, 0);

    lw::Figure figure(
        {.size = lw::Size{880, 760}, .title = "Three ripples on " + lw::device_name(device)});
    figure.image(field, {.colormap = "magma", .copy = false});

    auto window = options.out ? std::nullopt
                              : try_to_open<lw::Window>("headless:", figure,
                                                        lw::WindowOptions{!options.no_vsync});
    if (window) {
        show_in(*window, figure, field, options.seconds);
    } else {
        show_headless(figure, field, options.seconds.value_or(2),
                      options.out.value_or("lightwell-demo.png"));
    }
}

}  // namespace

int main(int argc, char** argv) try {
    Options options;
    CLI::App app("Shows a field live while a kernel computes it", "lightwell-demo");
    app.add_option("--device", options.device, "Where to compute")
        ->check(CLI::IsMember({"auto", "cuda", "cpu"}));
    app.add_option("--grid", options.grid, "The field's side (default: 4096 on CUDA, else 512)")
        ->check(CLI::Range(1, 65535));
    app.add_option("--seconds", options.seconds, "Stop after this long (headless default: 2)")
        ->check(CLI::NonNegativeNumber);
    app.add_option("--out", options.out, "Open no window, and write the last frame to this PNG")
        ->check([](const std::string& name) {
            return name.ends_with(".png") ? "" : "the name must end in .png";
        });
    app.add_flag("--no-vsync", options.no_vsync, "Do not keep to the screen's pace");
    CLI11_PARSE(app, argc, argv);
    run(options);
    return 0;
} catch (const std::exception& error) {
    (void)std::fprintf(stderr, "lightwell-demo: %s\n", error.what());
    return 1;
}
