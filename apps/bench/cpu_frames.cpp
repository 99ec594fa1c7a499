#include <algorithm>
#include <random>

#include <lightwell/lightwell.hpp>

#include "groups.hpp"
#include "python.hpp"
#include "timing.hpp"

namespace bench {

namespace lw = lightwell;

void cpu_frames(const Settings& settings, Report& report) {
    constexpr int side = 4096;
    const lw::Array field(lw::DType::float32, {side, side});
    std::mt19937 random(0);
    std::uniform_real_distribution<float> uniform;
    std::generate_n(static_cast<float*>(field.data()), side * side,
                    [&] { return uniform(random); });

    const auto time = [&](int frame_side, bool copy) {
        lw::Figure figure({.size = lw::Size{frame_side, frame_side}, .bare = true});
        lw::Image image = figure.image(field, {.copy = copy});
        return median_time(15, [&] {
            image.update(field);
            (void)figure.render();
        });
    };
    const Baseline matplotlib{"matplotlib's cmap(Normalize()(x), bytes=True)",
                              python_times(settings.python, "matplotlib", {side}, report)[0]};
    report.rows.push_back({"CPU: 4096² float32 coloured one to one",
                           time(side, false),
                           {matplotlib},
                           {.most_ratio = 1 / 5.0}});
    report.rows.push_back({"CPU: the same with a snapshot", time(side, true)});
    report.rows.push_back({"CPU: 4096² float32 to a 1024² frame", time(1024, false)});
}

}  // namespace bench
