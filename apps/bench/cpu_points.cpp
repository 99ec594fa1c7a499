#include <algorithm>
#include <random>

#include <lightwell/lightwell.hpp>

#include "groups.hpp"
#include "python.hpp"
#include "timing.hpp"

namespace bench {

namespace lw = lightwell;

void cpu_points(const Settings& settings, Report& report) {
    constexpr int count = 10'000'000;
    const lw::Array x(lw::DType::float32, {count});
    const lw::Array y(lw::DType::float32, {count});
    std::mt19937 random(0);  // NOLINT(*-random-generator-seed)
    std::uniform_real_distribution<float> uniform;
    for (const lw::Array& array : {x, y}) {
        std::generate_n(static_cast<float*>(array.data()), count, [&] { return uniform(random); });
    }

    const auto time = [](int runs, double right, const auto& add_layer) {
        lw::Figure figure({.size = lw::Size{1920, 1080}, .bare = true});
        figure.limits(lw::Interval{0, right}, lw::Interval{0, 1});
        add_layer(figure);
        return median_time(runs, [&] { (void)figure.render(); });
    };
    const double density = time(15, 1, [&](lw::Figure& figure) {
        figure.scatter(x, y, {.mode = lw::ScatterMode::density, .copy = false});
    });
    const auto datashader = [&](const char* baseline) {
        return python_times(settings.python, baseline, {count}, report)[0];
    };
    report.rows.push_back(
        {"CPU: 10 million uniform points as density, to 1920x1080",
         density,
         {{"Datashader's counts alone, the faster of pandas and Dask", datashader("datashader")},
          {"the same, and its shade", datashader("datashader-shade")}},
         {.most_ratio = 1}});
    report.rows.push_back(
        {"CPU: a line of 10 million samples of noise",
         time(15, count, [&](lw::Figure& figure) { figure.line(y, {.copy = false}); })});
    report.rows.push_back({"CPU: the same with a random x", time(3, 1, [&](lw::Figure& figure) {
                               figure.line(x, y, {.copy = false});
                           })});
}

}  // namespace bench
