#include <cmath>
#include <numeric>

#include "points_support.hpp"

namespace lightwell {
namespace {

using namespace test;  // NOLINT(google-build-using-namespace)

constexpr Size odd{61, 37};

struct Path {
    Values x;
    Values y;
};

Values ramp(int count, double to) {
    Values values(count);
    for (int index = 0; index < count; ++index) {
        values[index] = to * index / (count - 1);
    }
    return values;
}

template <class Function>
Values mapped(Values values, Function function) {
    std::transform(values.begin(), values.end(), values.begin(), function);
    return values;
}

/// Lines of every kind that the tracer treats in its own way, for a `sheet` of size `odd`.
std::vector<Path> paths(int count) {
    const Values x = ramp(count, 61);
    const Values turns = ramp(count, 25);
    const Values noise = random_values(count, 3, 30, 1);
    Values broken = mapped(x, [](double at) { return std::fmod(at, 7) < 3.3 ? 5 : 25; });
    for (int index = 1; index < count; ++index) {
        broken[index - 1] = broken[index - 1] != broken[index] ? nan : broken[index - 1];
    }
    return {
        {x, mapped(x, [](double at) { return 18 + 25 * std::sin(at / 5); })},
        {x, noise},
        {x, broken},
        {x, mapped(noise, [](double at) { return std::fmod(at, 1) < 0.3 ? nan : at; })},
        {mapped(turns, [](double at) { return 30 + 1.4 * at * std::cos(at); }),
         mapped(turns, [](double at) { return 18 + at * std::sin(at); })},
        {random_values(count, -10, 50, 2), noise},
    };
}

/// The greatest difference in alpha from a round pen dragged along the path.
double error_of(const Picture& picture, const Path& path, double width) {
    const double reach = width / 2 + 0.5;
    Values alphas(picture.pixels.size());
    for (std::size_t index = 0; index < path.x.size(); ++index) {
        const bool ends = index + 1 == path.x.size() || std::isnan(path.y[index + 1]);
        const double x = path.x[index] - 0.5;
        const double y = path.y[index] - 0.5;
        const double dx = ends ? 0 : path.x[index + 1] - path.x[index];
        const double dy = ends ? 0 : path.y[index + 1] - path.y[index];
        const auto from = [&](double a, double d) {
            return std::max(0, int(a + std::min(d, 0.) - reach));
        };
        const auto to = [&](double a, double d, int size) {
            return std::min(size - 1, int(a + std::max(d, 0.) + reach));
        };
        if (std::isnan(y)) {
            continue;
        }
        for (int row = from(y, dy); row <= to(y, dy, odd.height); ++row) {
            for (int column = from(x, dx); column <= to(x, dx, odd.width); ++column) {
                const double t = std::clamp(
                    ((column - x) * dx + (row - y) * dy) / (dx * dx + dy * dy + 1e-300), 0.0, 1.0);
                const double across = column - x - t * dx;
                const double up = row - y - t * dy;
                double& alpha = alphas[(odd.height - 1 - row) * odd.width + column];
                alpha = std::clamp(reach - std::sqrt(across * across + up * up), alpha, 1.0);
            }
        }
    }
    double worst = 0;
    for (std::size_t at = 0; at < alphas.size(); ++at) {
        worst = std::max(worst, std::abs(picture.pixels[at].alpha / 255.0 - alphas[at]));
    }
    return worst;
}

Picture draw(const Path& path, Device device, const LineOptions& options = {}) {
    Figure figure = sheet(odd);
    figure.line(column(path.x, device), column(path.y, device), options);
    return figure.render();
}

class Lines : public DeviceTest {
protected:
    static Array of(const Values& values) { return column(values, device()); }
};
LIGHTWELL_ON_EACH_DEVICE(Lines);

/// Where samples crowd, the line moves by up to an eighth of a pixel.
constexpr double tolerance = 1.0 / 8 + 1.0 / 255;

TEST_P(Lines, ALineIsWhatARoundPenWouldDraw) {
    for (const auto& [count, width] : {std::pair{2, 9.0}, {23, 1.5}, {500, 4.0}, {6000, 1.0}}) {
        for (const Path& path : paths(count)) {
            EXPECT_LE(error_of(draw(path, device(), {.width = width}), path, width), tolerance)
                << count;
        }
    }
}

TEST_P(Lines, ShortcutsForLongLinesLoseNothing) {
    std::vector<Path> all = paths(on_cuda() ? 700'000 : 200'000);
    all.back() = paths(on_cuda() ? 100'000 : 33'000).back();
    // It leaves the part that is already filled.
    all.back().x.back() = 60;
    for (const Path& path : all) {
        EXPECT_LE(error_of(draw(path, device()), path, 1.5), tolerance) << &path - all.data();
    }
}

TEST_P(Lines, ASpikeOfOneSampleShowsWhereverItIs) {
    constexpr int count = 1'000'000;
    for (const int index : {0, 255, 256, 512, 513, 499'999, count - 2, count - 1}) {
        std::vector<std::int16_t> y(count, 5);
        y[index] = 30;
        Figure figure = sheet(odd, Interval{0, count - 1});
        figure.line(array_of(y, {count}, device()));
        const Picture picture = figure.render();
        EXPECT_GT(pixel(picture, std::min(index * 61 / count, 60), 29).alpha, 160) << index;
        EXPECT_LT(ink(picture), 1.5 * (61 + 27));
    }
}

TEST_P(Lines, WithoutXItIsTheIndexAtAnyZoom) {
    constexpr int count = 100'000;
    const Array y = column<float>(random_values(count, 0, 37, 3), device());
    Values indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    for (const AxisScale scale : {AxisScale::linear, AxisScale::log}) {
        for (const Interval view : {Interval{1, count}, {5000.2, 5000.7}, {100'010, 99'950}}) {
            Figure implied = sheet(odd, view);
            Figure given = sheet(odd, view);
            implied.line(y);
            given.line(of(indices), y);
            implied.set_scales(scale, AxisScale::linear);
            given.set_scales(scale, AxisScale::linear);
            EXPECT_GT(ink(implied.render()), 60);
            EXPECT_TRUE(same_picture(implied.render(), given.render()));
        }
    }
}

TEST_P(Lines, TimestampsKeepTheirMilliseconds) {
    const Path path{ramp(62, 61), random_values(62, 0, 37, 4)};
    Figure figure = sheet(odd, Interval{1.7e9, 1.7e9 + 0.061});
    figure.line(of(mapped(path.x, [](double at) { return 1.7e9 + at / 1000; })), of(path.y));
    EXPECT_LE(error_of(figure.render(), path, 1.5), 0.005);
}

TEST_P(Lines, ColumnsAreSeriesAndLaterOnesLieOnTop) {
    constexpr int series = 70;
    Values x;
    Values y;
    for (int at = 0; at < 2 * series; ++at) {
        x.push_back(at < series ? 0 : 61 - at % 2 * 30);
        y.push_back(at % series < 35 ? at % series + 0.5 : 0.5);
    }
    const Array heights = array_of(y, {2, series}, device());
    const LineOptions options{.width = 0, .colors = {red, green, blue}};
    Figure figure = sheet(odd);
    Line line = figure.line(of({0, 61}), heights, options);
    Picture picture = figure.render();
    for (int row = 0; row < 35; ++row) {
        EXPECT_EQ(pixel(picture, 50, row), options.colors[(row == 0 ? series - 1 : row) % 3]);
    }
    line.update(array_of(x, {2, series}, device()), heights);
    picture = figure.render();
    EXPECT_EQ(pixel(picture, 50, 0), blue);
    EXPECT_EQ(pixel(picture, 50, 1), clear);
    EXPECT_TRUE(same_picture(figure.render(), picture));
}

TEST_P(Lines, OpacityAddsUpOverSeriesButNotWithinOne) {
    const LineOptions faint{.width = 3, .colors = {red}, .opacity = 0.01};
    EXPECT_EQ(pixel(draw({{0, 61, 0, 61}, {9, 9, 9, 9}}, device(), faint), 30, 9).alpha, 3);
    Figure figure = sheet(odd, Interval{0, 1});
    figure.line(array_of(Values(200, 9), {2, 100}, device()), faint);
    EXPECT_NEAR(pixel(figure.render(), 30, 9).alpha, 255 * (1 - std::pow(0.99, 100)), 0.6);
}

TEST_P(Lines, SeriesTakeThePanelsColorsInTurn) {
    Figure together = sheet(odd, Interval{0, 1});
    together.line(array_of(Values{5, 15, 5, 15}, {2, 2}, device()));
    together.line(of({25, 25}));
    Figure apart = sheet(odd, Interval{0, 1});
    for (const double height : {5, 15, 25}) {
        apart.line(of({height, height}));
    }
    const Picture picture = together.render();
    EXPECT_TRUE(same_picture(picture, apart.render()));
    EXPECT_NE(pixel(picture, 9, 5), pixel(picture, 9, 25));
}

TEST_P(Lines, HugeCoordinatesKeepTheirDirection) {
    const Path near{{1, 201}, {2, 102}};
    for (const double far : {1e15, 1e100, huge}) {
        EXPECT_LE(error_of(draw({{1, far}, {2, far / 2}}, device()), near, 1.5), 0.005);
        EXPECT_LE(error_of(draw({{far, 1}, {far / 2, 2}}, device()), near, 1.5), 0.005);
        EXPECT_LE(error_of(draw({{-far, far}, {7, 7}}, device()), {{-9, 99}, {7, 7}}, 1.5), 0.005);
    }
}

TEST_P(Lines, NoCoordinateDrawsOutOfBounds) {
    const auto [few_x, few_y] = hostile_points();
    Path path;
    for (const int copies : {1, on_cuda() ? 500 : 3}) {
        for (int copy = 0; copy < copies; ++copy) {
            path.x.insert(path.x.end(), few_x.begin(), few_x.end());
            path.y.insert(path.y.end(), few_y.begin(), few_y.end());
        }
        for (const auto& [scale, limits] : {std::pair{AxisScale::linear, Interval{20, 0}},
                                            {AxisScale::linear, {-8e307, 8e307}},
                                            {AxisScale::linear, {0, 1e-300}},
                                            {AxisScale::log, {1e-300, 1e300}}}) {
            EXPECT_TRUE(stays_in_its_panel(scale, limits, [&](Figure& figure) {
                figure.line(of(path.x), of(path.y), {.width = 30});
                figure.line(of(path.x), {.width = 0.1});
            }));
        }
    }
    for (const Values& nothing : {Values{}, Values{nan, infinity}}) {
        Figure figure({.size = odd, .bare = true});
        figure.line(of(nothing), of(nothing));
        EXPECT_EQ(ink(figure.render()), 0);
    }
}

TEST_P(Lines, LimitsAndTheCursorFollowTheSamples) {
    Figure figure({.size = odd, .bare = true});
    const Array y = array_of(Values{nan, nan, 4, 2.5, 3, -infinity, 9, 8}, {4, 2}, device());
    Line line = figure.line(y);
    EXPECT_EQ(figure.limits(), std::pair(Interval{1, 3}, Interval{2.5, 9}));
    EXPECT_TRUE(is_steady(
        figure, [&] { line.update(y); }, 1));
    EXPECT_EQ(probe(figure, 1.1, 2.6), "[1, 1] = 2.5");
    figure.limits(Interval{0, 1}, Interval{0, 1});
    EXPECT_TRUE(is_steady(figure, [&] { line.update(y); }));
}

TEST_P(Lines, BadInputIsNamed) {
    Figure figure;
    const auto refuses = [&](const char* words, const Dims& x, const Dims& y,
                             LineOptions options = {},
                             ErrorKind kind = ErrorKind::invalid_argument) {
        EXPECT_TRUE(fails_with(kind, words, [&] {
            figure.line(Array(DType::int8, x, device()), Array(DType::int8, y, device()), options);
        }));
    };
    refuses("x must have shape (3,), and it has (2,)", {2}, {3});
    refuses("x must have that or shape (3,)", {5}, {3, 5});
    refuses("(N, S)", {2}, {2, 2, 2});
    refuses("transpose it", {2}, {2, 100'000}, {}, ErrorKind::too_large);
    refuses("width must be from 0 to 100", {2}, {2}, {.width = -1});
    refuses("opacity", {2}, {2}, {.opacity = nan});
}

using LinesOnCuda = CudaTest;

TEST_F(LinesOnCuda, GiveTheBytesOfTheCpu) {
    for (const int count : {23, 6000, 70'001, 3'000'000}) {
        const std::vector<Path> all = paths(count);
        for (const Path& path : all) {
            EXPECT_TRUE(same_picture(draw(path, Device::cuda()), draw(path, Device::cpu())))
                << count << " samples of path " << &path - all.data();
        }
    }
    // Long enough that a warp leaps, crosses to the next strip and leaps again.
    Values wave = mapped(ramp(9'000'000, 30), [](double at) { return 18 + 15 * std::sin(at); });
    for (std::size_t index = 0; index < wave.size(); index += 100'003) {
        wave[index] = index % 3 == 0 ? nan : 36;
    }
    const auto one = [&](Device device) -> Picture {
        Figure figure = sheet({1500, 37}, Interval{0, 9e6});
        figure.line(column<float>(wave, device));
        return figure.render();
    };
    EXPECT_TRUE(same_picture(one(Device::cuda()), one(Device::cpu())));

    // Its one jump falls between the links that decide whether it is traced in rounds.
    Values steady = ramp(9'000'000, 1500);
    steady[4'000'037] = 100;
    const auto with_x = [&](Device device) -> Picture {
        Figure figure = sheet({1500, 37});
        figure.line(column<float>(steady, device), column<float>(wave, device));
        return figure.render();
    };
    EXPECT_TRUE(same_picture(with_x(Device::cuda()), with_x(Device::cpu())));

    const auto many = [](Device device) -> Picture {
        Figure figure = sheet(odd, Interval{0, 5000});
        figure.line(array_of(random_values(5000 * 45, 9, 20, 5), {5000, 45}, device),
                    {.opacity = 0.1});
        return figure.render();
    };
    EXPECT_TRUE(same_picture(many(Device::cuda()), many(Device::cpu())));
}

}  // namespace
}  // namespace lightwell
