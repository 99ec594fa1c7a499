// From an array on the GPU to a headless GL framebuffer of 1024², with every frame drawn.

#include <fmt/core.h>

#include <lightwell/lightwell.hpp>

#include "gl_timing.hpp"
#include "groups.hpp"
#include "kernels.hpp"
#include "timing.hpp"
#include "usual_recipe.hpp"

namespace bench {
namespace {

namespace lw = lightwell;

constexpr int frames = 200;
constexpr int frame_side = 1024;

struct Times {
    double throughput = 0;  ///< A frame, back to back.
    double latency = 0;     ///< One frame alone, until OpenGL has finished it.
};

void drain(const lw::gl::Context& context) {
    const lw::gl::CurrentScope scope(context);
    drain_both();
}

template <class Frame>
Times times_of(const lw::gl::Context& context, const Frame& frame) {
    return {time_per_frame(frames, frame, [&] { drain(context); }), median_time(frames / 4, [&] {
                frame();
                drain(context);
            })};
}

Times usual_times(const lw::Array& field, bool draws) {
    const auto context = context_on(field.device());
    const lw::gl::CurrentScope scope(context);
    UsualRecipe recipe(field, frame_side);
    return times_of(context, [&] {
        recipe.upload();
        if (draws) {
            recipe.draw();
        }
    });
}

Times our_times(const lw::Array& field, bool copy, std::string* route = nullptr) {
    lw::Figure figure({.size = lw::Size{frame_side, frame_side}, .bare = true});
    lw::Image image = figure.image(field, {.copy = copy});
    lw::Offscreen offscreen(figure);
    const Times times = times_of(offscreen.context(), [&] {
        image.update(field);
        offscreen.present();
    });
    if (route != nullptr) {
        *route =
            fmt::format("{}, to {}", to_string(offscreen.route()), offscreen.context().version());
    }
    return times;
}

}  // namespace

void gl_frames(const Settings& /*settings*/, Report& report) {
    const lw::Array small = random_array(lw::DType::float32, {1024, 1024});
    const Times usual = usual_times(small, true);
    const std::string recipe = "the usual recipe: pixel buffer, texture, quad; fixed range";
    std::string route;
    const Times ours = our_times(small, false, &route);
    report.facts.emplace_back("route", route);
    report.rows.push_back({"1024² field to a GL framebuffer, automatic range, back to back",
                           ours.throughput,
                           {{recipe, usual.throughput}},
                           {.most_ratio = 1 / 2.0}});
    report.rows.push_back({"1024² field, one frame alone (latency)",
                           ours.latency,
                           {{recipe, usual.latency}},
                           {.most_ratio = 1}});
    report.rows.push_back(
        {"1024² field with a snapshot, back to back", our_times(small, true).throughput});

    const lw::Array large = random_array(lw::DType::float32, {4096, 4096});
    const Times uploading = usual_times(large, false);
    const std::string upload = "uploading all of it through a pixel buffer, not drawn";
    const Times reducing = our_times(large, false);
    report.rows.push_back({"4096² field to a 1024² GL framebuffer, back to back",
                           reducing.throughput,
                           {{upload, uploading.throughput}},
                           {.most_time = 600}});
    report.rows.push_back({"4096² field, one frame alone (latency)",
                           reducing.latency,
                           {{upload, uploading.latency}},
                           {.most_time = 600}});
    report.rows.push_back(
        {"4096² field with a snapshot, back to back", our_times(large, true).throughput});
}

}  // namespace bench
