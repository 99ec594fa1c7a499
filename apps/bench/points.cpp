// Points and lines to a bare frame of 1920x1080, from borrowed float32 arrays with fixed limits.
// Each time runs from the call until the frame is finished.

#include <fmt/core.h>

#include <lightwell/lightwell.hpp>

#include "gl_points.hpp"
#include "groups.hpp"
#include "kernels.hpp"
#include "point_kernels.hpp"
#include "timing.hpp"

namespace bench {
namespace {

namespace lw = lightwell;

constexpr int runs = 15;
constexpr std::int64_t million = 1'000'000;
constexpr lw::Size frame_size{1920, 1080};
constexpr lw::Interval unit{0, 1};
constexpr Blobs uniform{.count = 0};
const lw::ScatterOptions density{.mode = lw::ScatterMode::density, .copy = false};

lw::Array floats(const lw::Dims& shape) {
    return {lw::DType::float32, shape, lw::Device::cuda()};
}

template <class Work>
double gpu_time(const Work& work, int times = runs) {
    return median_time(times, [&] {
        work();
        check(cudaStreamSynchronize(nullptr));
    });
}

std::int64_t free_bytes() {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    return static_cast<std::int64_t>(free);
}

lw::Figure bare_figure(lw::Interval x = unit) {
    lw::Figure figure({.size = frame_size, .bare = true});
    figure.limits(x, unit);
    return figure;
}

/// Times a figure. Its working memory is what the driver gets back when it goes, frame included.
Row frames_of(std::string work, lw::Figure&& given, std::vector<Baseline> baselines = {},
              Target target = {}, int times = runs) {
    std::optional<lw::Figure> figure = std::move(given);
    const double time = gpu_time([&] { (void)figure->render(); }, times);
    const std::int64_t before = free_bytes();
    figure.reset();
    return {std::move(work), time, std::move(baselines), target, free_bytes() - before};
}

lw::Figure scatter(const lw::Points& points, const lw::ScatterOptions& options) {
    lw::Figure figure = bare_figure();
    figure.scatter(points, options);
    return figure;
}

Baseline plain_atomics(const lw::Array& x, const lw::Array& y) {
    const lw::Array counts(lw::DType::uint32, {frame_size.height, frame_size.width}, x.device());
    return {"one atomicAdd a point, counts only",
            gpu_time([&] { count_with_atomics(x, y, counts); }, 5)};
}

Baseline one_read(std::initializer_list<lw::Array> arrays) {
    const Sum sum(*arrays.begin());
    return {"one read of the data (CUB's sum)", gpu_time([&] {
                for (const lw::Array& array : arrays) {
                    sum(array);
                }
            })};
}

void uniform_points(const lw::Array& x, const lw::Array& y, Report& report) {
    fill_points(x, y, uniform);
    Baseline gl{"GL_POINTS, one opaque colour", std::nullopt};
    try {
        gl.time = gl_points_time(x, y, frame_size);
    } catch (const lw::Error& error) {
        report.skipped.push_back(fmt::format("the GL_POINTS baseline: {}", error.what()));
    }
    const auto add = [&](const char* how, lw::Figure figure, std::vector<Baseline> baselines = {},
                         Target target = {}) {
        report.rows.push_back(frames_of(fmt::format("100 million uniform points, {}", how),
                                        std::move(figure), std::move(baselines), target));
    };
    add("one opaque pixel each", scatter({x, y}, {.size = 0, .copy = false}),
        {gl, one_read({x, y})}, {.most_ratio = 1 / 80.0});
    add("density", scatter({x, y}, density), {gl, plain_atomics(x, y)}, {.most_ratio = 1 / 60.0});
    lw::ScatterOptions equalized = density;
    equalized.norm = lw::Norm::equalize;
    add("equalised density", scatter({x, y}, equalized));
    add("one pixel each, by value",
        scatter({.x = x, .y = y, .values = x}, {.size = 0, .copy = false}));
    add("markers 6 pixels wide", scatter({x, y}, {.copy = false}));
}

void clustered_points(const lw::Array& x, const lw::Array& y, Report& report) {
    const auto add = [&](const std::string& how) {
        report.rows.push_back(frames_of("100 million points as density, " + how,
                                        scatter({x, y}, density), {plain_atomics(x, y)},
                                        {.most_time = 2000}));
    };
    for (const float pixels : {100.F, 30.F, 10.F, 3.F, 0.5F}) {
        fill_points(x, y, {.deviation = pixels / frame_size.width});
        add(fmt::format("a normal blob of deviation {} px", pixels));
    }
    for (const auto& [how, blobs] : {std::pair{"20 blobs of deviation 4 px", Blobs{20, 0.002F}},
                                     {"1,000 pixels", {1000}},
                                     {"two pixels", {2}},
                                     {"half on one pixel, half uniform", {.share = 0.5F}},
                                     {"one pixel", {}}}) {
        fill_points(x, y, blobs);
        add(how);
    }
    fill_points(x, y, uniform);
    fill_ramp(x);
    add("sorted by x");
    fill_wave(y, 0.4F, 5, 0);
    add("in order along a curve");
}

void few_points(Report& report) {
    const lw::Array x = floats({1024});
    const lw::Array y = floats({1024});
    fill_points(x, y, uniform);
    lw::Figure figure({.size = frame_size, .title = "Points"});
    figure.set_labels("x", "y");
    figure.limits(unit, unit);
    figure.scatter(x, y, {.copy = false});
    report.rows.push_back(frames_of("1,024 markers with axes and labels", std::move(figure), {},
                                    {.most_time = 200}, 100));
}

lw::Figure line(const lw::Array& y) {
    lw::Figure figure = bare_figure({0, static_cast<double>(y.shape()[0] - 1)});
    figure.line(y, {.copy = false});
    return figure;
}

lw::Figure line(const lw::Array& x, const lw::Array& y) {
    lw::Figure figure = bare_figure({-0.05, 1.05});
    figure.line(x, y, {.copy = false});
    return figure;
}

void long_lines(const lw::Array& x, const lw::Array& y, Report& report) {
    const auto add = [&](const char* how, lw::Figure figure, const Baseline& read,
                         Target target = {.most_ratio = 2}) {
        report.rows.push_back(frames_of(fmt::format("a line of 100 million samples, {}", how),
                                        std::move(figure), {read}, target));
    };
    fill_wave(y, 0.4F, 5, 0);
    add("smooth", line(y), one_read({y}));
    fill_wave(y, 0, 0, 1);
    add("noise as high as the picture", line(y), one_read({y}));
    fill_ramp(x);
    add("that noise with a sorted x", line(x, y), one_read({x, y}));
    fill_wave(x, 0.45F, 3, 0);
    fill_wave(y, 0.45F, 4, 0);
    add("a Lissajous curve", line(x, y), one_read({x, y}), {});
    fill_points(x, y, uniform);
    add("x and y both random", line(x, y), one_read({x, y}), {});
}

}  // namespace

void cuda_points(const Settings& /*settings*/, Report& report) {
    few_points(report);
    for (const std::int64_t count : {100 * million, 1000 * million}) {
        const lw::Array x = floats({count});
        const lw::Array y = floats({count});
        if (count == 100 * million) {
            uniform_points(x, y, report);
            clustered_points(x, y, report);
            continue;
        }
        fill_points(x, y, uniform);
        report.rows.push_back(frames_of("1 billion uniform points, density",
                                        scatter({x, y}, density), {plain_atomics(x, y)},
                                        {.most_time = 16666}));
    }
}

void cuda_lines(const Settings& /*settings*/, Report& report) {
    long_lines(floats({100 * million}), floats({100 * million}), report);
    for (const auto& [work, shape] :
         {std::pair{"a line of 1 billion samples, a noisy wave", lw::Dims{1000 * million}},
          {"a line of 1 million samples, a noisy wave", {million}},
          {"a line of 1,024 samples, a noisy wave", {1024}},
          {"1,000 series of 1,000 samples, a noisy wave each", {1000, 1000}}}) {
        const lw::Array y = floats(shape);
        fill_wave(y, 0.3F, 5, 0.2F);
        report.rows.push_back(frames_of(work, line(y), {one_read({y})}));
    }
}

}  // namespace bench
