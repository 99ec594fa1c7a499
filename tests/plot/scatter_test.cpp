#include <cmath>
#include <numbers>

#include "points_support.hpp"

namespace lightwell {
namespace {

using namespace test;  // NOLINT(google-build-using-namespace)

constexpr Size odd_size{61, 37};

/// Points with sizes, values and colours, half of which are translucent.
struct Cloud {
    Array x;
    Array y;
    Array sizes;
    Array values;
    Array colors;

    Cloud(int count, Device device)
        : x(column<float>(random_values(count, -5, 66, 1), device)),
          y(column<float>(random_values(count, -5, 30, 2), device)),
          sizes(column(random_values(count, -1, 7, 3), device)),
          values(column<float>(random_values(count, -1, 1, 4), device)),
          colors(array_of(random_values(4 * count, 0, 2, 5), {count, 4}, device)) {}

    /// A figure for each way to draw them.
    [[nodiscard]] std::vector<Figure> figures() const {
        std::vector<Figure> all;
        const auto add = [&](const Points& points, ScatterOptions options) {
            options.copy = false;
            all.emplace_back(sheet(odd_size)).scatter(points, options);
        };
        add({x, y}, {.mode = ScatterMode::density, .norm = Norm::equalize});
        for (const double opacity : {1.0, 0.1}) {
            add({x, y}, {.size = 0, .opacity = opacity});
            add({x, y}, {.size = 1.3, .opacity = opacity});
            add({.x = x, .y = y, .values = values}, {.size = 0, .opacity = opacity});
            add({x, y, sizes, values}, {.opacity = opacity});
            add({.x = x, .y = y, .colors = colors}, {.size = 2, .opacity = opacity});
        }
        return all;
    }
};

class Markers : public DeviceTest {
protected:
    static Array of(const Values& values) { return column(values, device()); }
};
LIGHTWELL_ON_EACH_DEVICE(Markers);

TEST_P(Markers, ADiscHasItsAreaAndItsCentre) {
    for (const double size : {3.0, 6.0, 25.0}) {
        Figure figure = sheet(odd_size);
        figure.scatter(of({20.3}), of({17.8}), {.size = size, .color = red});
        const Picture picture = figure.render();
        double x = 0;
        double y = 0;
        for (int at = 0; at < odd_size.width * odd_size.height; ++at) {
            const int row = at / odd_size.width;
            const double alpha = pixel(picture, at % odd_size.width, row).alpha / 255.0;
            x += alpha * (at % odd_size.width + 0.5);
            y += alpha * (row + 0.5);
        }
        EXPECT_NEAR(ink(picture), std::numbers::pi * size * size / 4, 0.7);
        EXPECT_NEAR(x / ink(picture), 20.3, 0.03);
        EXPECT_NEAR(y / ink(picture), 17.8, 0.03);
        EXPECT_EQ(pixel(picture, 20, 17), red);
    }
}

TEST(Braces, DescribeAnArrayOfPointsAsTheyDoAnImage) {
    const std::array<float, 4> first{0, 0, 1, 1};
    const std::array<float, 4> second{0, 1, 1, 0};
    const ArrayView xy{second.data(), DType::float32, {2, 2}};
    const ArrayView x{first.data() + 1, DType::float32, {2}};
    const ArrayView y{second.data() + 2, DType::float32, {2}};
    Figure reference({.size = Size{60, 60}, .bare = true});
    reference.scatter(xy, {.size = 9});
    const test::Picture expected = reference.render();

    Figure figure({.size = Size{60, 60}, .bare = true});
    figure.scatter({first.data(), DType::float32, {2, 2}});
    figure.clear();
    Scatter points = figure.scatter({first.data(), DType::float32, {2, 2}}, {.size = 9});
    EXPECT_FALSE(test::same_picture(figure.render(), expected));
    points.update({second.data(), DType::float32, {2, 2}});
    EXPECT_TRUE(test::same_picture(figure.render(), expected));
    points.update({x, y});
    EXPECT_TRUE(test::same_picture(figure.render(), expected));
    figure.clear();
    figure.scatter({x.data, DType::float32, {2}}, {y.data, DType::float32, {2}});
    figure.clear();
    figure.scatter({.x = x, .y = y}, {.size = 9});
    EXPECT_TRUE(test::same_picture(figure.render(), expected));
}

TEST_P(Markers, SizesFollowTheScaleButOnePixelDoesNot) {
    Figure figure({.size = odd_size, .bare = true, .scale = 3});
    figure.limits(Interval{0, 61}, Interval{0, 37});
    figure.scatter({of({20, 40, 50}), of({20, 20, 20}), of({4, 0, nan})});
    EXPECT_NEAR(ink(figure.render()), std::numbers::pi * 36, 1);
    figure.clear();
    for (const int copies : {1, 50'000}) {
        Values x(copies, 3.9);
        Values y(copies, 5);
        x.push_back(61);
        y.push_back(37);
        figure.scatter(of(x), of(y), {.size = 0, .color = red});
        const Picture picture = figure.render();
        EXPECT_EQ(ink(picture), 2);
        EXPECT_EQ(pixel(picture, 3, 5), red);
        EXPECT_EQ(pixel(picture, 60, 36), red);
        figure.clear();
    }
}

TEST_P(Markers, OpaqueMarkersLookAsIfPaintedInOrder) {
    const Values x{20, 24.5, 22.2};
    const Values y{20, 21.3, 16.4};
    const Colors colors{red, green, blue};
    Figure painted = sheet(odd_size);
    for (int index = 0; index < 3; ++index) {
        painted.scatter(of({x[index]}), of({y[index]}), {.size = 11, .color = colors[index]});
    }
    Figure by_value = sheet(odd_size);
    by_value.scatter({.x = of(x), .y = of(y), .values = of({5, 6, 7})},
                     {.size = 11, .colormap = thirds()});
    Figure by_color = sheet(odd_size);
    by_color.scatter(
        {.x = of(x), .y = of(y), .colors = array_of(colors, {3, 4}, device(), DType::uint8)},
        {.size = 11});
    const Picture expected = painted.render();
    const Picture actual = by_value.render();
    EXPECT_TRUE(same_picture(by_color.render(), actual));
    for (std::size_t at = 0; at < actual.pixels.size(); ++at) {
        for (const auto channel : {&Color::red, &Color::green, &Color::blue, &Color::alpha}) {
            ASSERT_NEAR(actual.pixels[at].*channel, expected.pixels[at].*channel, 2) << at;
        }
    }
}

TEST_P(Markers, TheHighestIndexWinsAmongMany) {
    constexpr int count = 100'000;
    Values values(count, 0);
    values[count - 2] = 1;
    values[count - 1] = nan;
    const Array places = of(random_values(count, 10.1, 10.9, 1));
    for (const double size : {0, 5}) {
        Figure figure = sheet(odd_size);
        figure.scatter({.x = places, .y = places, .values = of(values)},
                       {.size = size, .colormap = thirds()});
        EXPECT_EQ(pixel(figure.render(), 10, 10), blue);
    }
}

TEST_P(Markers, TranslucentMarkersAddUpInAnyOrder) {
    for (const double size : {0, 5}) {
        for (const auto& [count, opacity] : {std::pair{1, 0.5}, {3, 0.6}, {1000, 0.001}}) {
            Figure figure = sheet(odd_size);
            const Array same = of(Values(count, 10.5));
            figure.scatter(same, same, {.size = size, .color = red, .opacity = opacity});
            EXPECT_NEAR(pixel(figure.render(), 10, 10).alpha,
                        255 * (1 - std::pow(1 - opacity, count)), 0.7);
        }
        for (const Values& values : {Values{0, 1}, Values{1, 0}}) {
            Figure figure = sheet(odd_size);
            figure.scatter({.x = of({10.5, 10.5}), .y = of({10.5, 10.5}), .values = of(values)},
                           {.size = size, .opacity = 0.5, .colormap = thirds()});
            const Color color = pixel(figure.render(), 10, 10);
            EXPECT_EQ(color.red, color.blue);
            EXPECT_NEAR(color.red, 127.5, 0.5);
            EXPECT_EQ(color.alpha, 191);
        }
    }
}

TEST_P(Markers, AnOpaqueMarkerHidesTranslucentOnesBeforeItOnly) {
    const auto middle = [](const Colors& colors) {
        Figure figure = sheet(odd_size);
        figure.scatter({.x = of({9, 9}),
                        .y = of({9, 9}),
                        .colors = array_of(colors, {2, 4}, device(), DType::uint8)});
        return pixel(figure.render(), 9, 9);
    };
    EXPECT_EQ(middle({{0, 0, 255, 51}, red}), red);
    EXPECT_EQ(middle({red, {0, 0, 255, 51}}), (Color{204, 0, 51}));
}

TEST_P(Markers, ANewColormapOrRangeShowsAtOnce) {
    for (const double opacity : {1.0, 0.5}) {
        Figure figure = sheet(odd_size);
        Scatter scatter = figure.scatter({.x = of({5, 15}), .y = of({5, 5}), .values = of({0, 1})},
                                         {.opacity = opacity});
        (void)figure.render();
        scatter.set_colormap(thirds());
        EXPECT_EQ(pixel(figure.render(), 15, 5).blue, 255);
        scatter.set_range(0, 2);
        EXPECT_EQ(pixel(figure.render(), 15, 5).green, 255);
    }
}

TEST_P(Markers, EveryFrameIsTheSameAndCostsNothingOnTheHost) {
    const Cloud cloud(on_cuda() ? 40'000 : 5000, device());
    for (Figure& figure : cloud.figures()) {
        const Picture first = figure.render();
        EXPECT_GT(ink(first), 100);
        EXPECT_TRUE(is_steady(figure, [] {}));
        EXPECT_TRUE(same_picture(figure.render(), first));
    }
    Figure automatic;
    Scatter scatter = automatic.scatter(cloud.x, cloud.y);
    EXPECT_TRUE(is_steady(
        automatic, [&] { scatter.update(cloud.y, cloud.x); }, 1));
    EXPECT_TRUE(is_steady(automatic, [] {}));
}

TEST_P(Markers, NoCoordinateOrSizeDrawsOutOfBounds) {
    const auto [x, y] = hostile_points();
    const Array across = of(x);
    const Array up = of(y);
    for (const auto& [scale, limits] : {std::pair{AxisScale::linear, Interval{20, 0}},
                                        {AxisScale::linear, {-8e307, 8e307}},
                                        {AxisScale::linear, {0, 1e-300}},
                                        {AxisScale::log, {1e-300, 1e300}}}) {
        EXPECT_TRUE(stays_in_its_panel(scale, limits, [&](Figure& figure) {
            figure.scatter({across, up, up, across}, {.norm = Norm::log});
            figure.scatter(across, up, {.size = 0});
            figure.scatter(across, up, {.mode = ScatterMode::density});
        }));
    }
    for (const Values& nothing : {Values{}, Values{nan, infinity}}) {
        Figure figure({.size = odd_size, .bare = true});
        figure.scatter({of(nothing), of(nothing), of(nothing), of(nothing)});
        EXPECT_EQ(ink(figure.render()), 0);
    }
}

TEST_P(Markers, TheCursorShowsTheNearestPoint) {
    Figure figure = sheet(odd_size);
    figure.scatter({.x = of({10.25, 13}), .y = of({5, 5}), .values = of({0.1, 7})});
    (void)figure.render();
    EXPECT_EQ(probe(figure, 11, 6), "[0] = (10.25, 5): 0.1");
    EXPECT_EQ(probe(figure, 40, 6), "");
}

TEST_P(Markers, BadInputIsNamedAndChangesNothing) {
    const Array two = of({5, 9});
    const Array three = of({1, 2, 3});
    const Array square = array_of(Values(9), {3, 3}, device());
    Figure figure = sheet(odd_size);
    Scatter scatter = figure.scatter(two, two);
    const Picture before = figure.render();
    const auto refuses = [&](const char* words, const Points& points, ScatterOptions options = {}) {
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, words,
                               [&] { figure.scatter(points, options); }));
    };
    refuses("y must have shape (2,), and it has (3,)", {two, three});
    refuses("the array has (3, 3)", {square});
    refuses("sizes must have shape (2,)", {two, two, three});
    refuses("(2, 3) or (2, 4)", {.x = two, .y = two, .colors = square});
    refuses("not both", {.x = three, .y = three, .values = three, .colors = square});
    refuses("only counts", {two, two, two}, {.mode = ScatterMode::density});
    refuses("size must be from 0 to 1000", {two, two}, {.size = nan});
    refuses("opacity", {two, two}, {.opacity = 2});
    refuses("equalize", {two, two}, {.norm = Norm::equalize});
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "shape", [&] { scatter.update(three); }));
    EXPECT_TRUE(same_picture(figure.render(), before));
}

using MarkersOnCuda = CudaTest;

TEST_F(MarkersOnCuda, GiveTheBytesOfTheCpu) {
    for (const int count : {300, 70'000}) {
        const Cloud on_cpu(count, Device::cpu());
        const Cloud on_gpu(count, Device::cuda());
        std::vector<Figure> expected = on_cpu.figures();
        std::vector<Figure> actual = on_gpu.figures();
        for (std::size_t index = 0; index < actual.size(); ++index) {
            EXPECT_TRUE(same_picture(actual[index].render(), expected[index].render())) << index;
        }
    }
}

}  // namespace
}  // namespace lightwell
