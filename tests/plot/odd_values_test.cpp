// Values beyond the range, hidden points, sparse fields and deep zooms.

#include <cmath>
#include <numeric>
#include <random>

#include <lightwell/view/figure.hpp>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/picture.hpp"

namespace lightwell {
namespace {

class OddValues : public test::DeviceTest {
protected:
    static constexpr float none = std::numeric_limits<float>::quiet_NaN();
    static constexpr float endless = std::numeric_limits<float>::infinity();
    static constexpr Color under{1, 0, 0};
    static constexpr Color over{2, 0, 0};
    static constexpr Color bad{3, 0, 0};

    static Array row_of(const std::vector<float>& values) {
        return test::array_of(values, {values.size()}, device());
    }

    /// On a GPU, a warning about the data comes with a call after the frame has ended.
    static std::vector<std::string> warnings_from(Figure& figure) {
        const test::CapturedWarnings warnings;
        for (int frame = 0; frame < 3; ++frame) {
            (void)test::Picture(figure.render());
        }
        return warnings.messages();
    }
};
LIGHTWELL_ON_EACH_DEVICE(OddValues);

TEST_P(OddValues, AColormapsExtremesColourImagesAndPoints) {
    const Colormap colormap = Colormap("gray").with_extremes({under, over, bad});
    const std::vector<float> values{-endless, 0.9999F, 1, 100, 100.001F, endless, none};
    const Array x = row_of({0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5});
    const Array y = row_of(std::vector<float>(7, 0.5));
    for (const Norm norm : {Norm::linear, Norm::log, Norm::symlog}) {
        const std::vector<Color> wanted{
            norm == Norm::log ? bad : under, under, {0, 0, 0}, {255, 255, 255}, over, over, bad};
        Figure image({.bare = true});
        image.image(test::array_of(values, {1, 7}, device()),
                    {.colormap = colormap, .vmin = 1, .vmax = 100, .norm = norm});
        EXPECT_EQ(test::Picture(image.render()).pixels, wanted);

        Figure points({.size = Size{7, 1}, .bare = true});
        points.limits(Interval{0, 7}, Interval{0, 1});
        Scatter scatter = points.scatter(Points{.x = x, .y = y, .values = row_of(values)},
                                         {.size = 0, .vmin = 1, .vmax = 100, .norm = norm});
        EXPECT_EQ(test::Picture(points.render()).at(6, 0).alpha, 0);
        scatter.set_colormap(colormap);
        EXPECT_EQ(test::Picture(points.render()).pixels, wanted);
    }
}

TEST_P(OddValues, ATransparentExtremeShowsWhatIsUnderIt) {
    Figure figure({.bare = true});
    figure.image(test::array_of<float>({1, 1}, {1, 2}, device()),
                 {.colormap = Colormap(std::vector{over})});
    figure.image(test::array_of<float>({-1, none}, {1, 2}, device()),
                 {.colormap = Colormap().with_extremes({.under = Color{0, 0, 0, 0}, .bad = under}),
                  .vmin = 0,
                  .vmax = 1,
                  .nan_color = bad});
    EXPECT_EQ(test::Picture(figure.render()).pixels, (std::vector{over, bad}));
}

TEST_P(OddValues, AHiddenPointIsAsIfAbsent) {
    struct Hidden {
        float x = 900, y = 900, size = 5, value = 900;
        AxisScale scale = AxisScale::linear;
        Norm norm = Norm::linear;
    };
    for (const Hidden& last : {Hidden{.x = none},
                               {.y = endless},
                               {.size = 0},
                               {.size = none},
                               {.size = endless},
                               {.value = none},
                               {.x = -1, .scale = AxisScale::log},
                               {.value = 0, .norm = Norm::log}}) {
        for (const bool picture_only : {false, true}) {
            const auto draw = [&](int count) {
                const auto array = [&](float usual, float hidden) {
                    // Enough to be digested.
                    std::vector<float> values(picture_only ? 70'000 : 2, usual);
                    values.front() = usual * 2;
                    values.resize(values.size() + count, hidden);
                    return row_of(values);
                };
                Figure figure({.size = Size{240, 180}});
                figure.set_scales(last.scale, AxisScale::linear);
                figure.scatter(Points{array(1, last.x), array(2, last.y), array(3, last.size),
                                      array(4, last.value)},
                               {.norm = last.norm, .picture_only = picture_only});
                return test::Picture(figure.render());
            };
            EXPECT_TRUE(same_picture(draw(1), draw(0)))
                << last.x << " " << last.size << " " << last.value;
        }
    }
}

TEST_P(OddValues, EqualPercentilesGiveWayToTheExtremes) {
    const Array sparse = test::field_of(30, 30, device(), [](int row, int column) {
        return row != column || row > 2 ? 0 : row * 50 - 20;
    });
    Figure figure;
    Image image = figure.image(sparse, {.percentiles = Interval{2, 98}});
    EXPECT_EQ(image.range(), (Interval{-20, 80}));
    image.update(test::field_of(1, 101, device(), [](int, int column) { return column; }));
    EXPECT_EQ(image.range(), (Interval{2, 98}));
}

TEST_P(OddValues, EvenIntegersHaveEvenBarsInAnyRange) {
    std::vector<std::int16_t> levels(6000);
    std::iota(levels.begin(), levels.end(), -3000);
    const Array narrow = test::array_of(levels, {6000}, device());
    const Array wide =
        test::array_of(std::vector<std::int64_t>(levels.begin(), levels.end()), {6000}, device());
    std::mt19937 random(3);
    for (int round = 0; round < 300; ++round) {
        const double from = double(random() % 8000) / 4 - 2000;
        const double to = from + 3 + double(random() % 11000) / 4;
        Figure figure;
        const auto [counts, edges] =
            figure.histogram(round % 2 == 0 ? narrow : wide, {.range = Interval{from, to}}).bins();
        SCOPED_TRACE(testing::Message() << from << " to " << to);
        EXPECT_EQ((Interval{edges.front(), edges.back()}), (Interval{from, to}));
        EXPECT_EQ(std::count(counts.begin(), counts.end() - 1, counts.front()),
                  std::ssize(counts) - 1);
        EXPECT_LE(counts.back(), counts.front());
        EXPECT_EQ(std::reduce(counts.begin(), counts.end()), std::floor(to) - std::ceil(from) + 1);
    }
    Figure figure({.size = Size{400, 50}, .bare = true});
    figure.histogram(narrow, {.range = Interval{0, 400}, .density = true, .color = over});
    EXPECT_EQ(test::Picture(figure.render()).count(over), 400 * 50);
}

TEST_P(OddValues, EveryPixelOfADeepZoomShowsItsOwnElement) {
    const Array levels =
        test::field_of(1, 300, device(), [](int, int column) { return column % 2; });
    std::mt19937 random(7);
    std::uniform_real_distribution<double> unit;
    for (int round = 0; round < 600; ++round) {
        const double width = std::pow(10, -2 - 8 * unit(random));
        const double edge = std::array{-0.5, 0.5, 170.5, 299.5}.at(random() % 4);
        const double left = edge - width * (3 * unit(random) - 1);
        const Interval limits =
            round % 2 == 0 ? Interval{left, left + width} : Interval{left + width, left};
        Figure figure({.size = Size{100, 1}, .bare = true});
        figure.image(levels, {.colormap = "gray"});
        figure.limits(limits, Interval{0.5, -0.5});
        const test::Picture picture = figure.render();
        for (int x = 0; x < 100; ++x) {
            const double centre = std::lerp(limits.from, limits.to, (x + 0.5) / 100);
            const auto column = static_cast<int>(std::floor(centre + 0.5));
            const auto level = std::uint8_t(column % 2 * 255);
            const Color wanted =
                column < 0 || column >= 300 ? Color{0, 0, 0, 0} : Color{level, level, level};
            // Edges move to the nearest pixel's.
            ASSERT_TRUE(picture.at(x, 0) == wanted || std::abs(centre - edge) < width / 100)
                << "round " << round << ", pixel " << x;
        }
    }
}

TEST_P(OddValues, ColoursFarBeyondWhiteAreToldOfOnce) {
    const auto count = [](float low, float high, const ImageOptions& options) {
        Figure figure({.bare = true});
        const Array colors = test::array_of<float>({low, high, 0.5}, {1, 1, 3}, device());
        figure.image(colors, options);
        const std::vector<std::string> warnings = warnings_from(figure);
        EXPECT_TRUE(warnings.empty() || warnings[0].ends_with("vmin and vmax"));
        return warnings.size();
    };
    EXPECT_EQ(count(0, 200, {}), 1);
    EXPECT_EQ(count(0, 200, {.copy = false}), 1);
    EXPECT_EQ(count(-1, 1, {}), 1);
    EXPECT_EQ(count(-0.1F, 1.2F, {}), 0);
    EXPECT_EQ(count(0, 200, {.vmax = 100}), 0);
    EXPECT_EQ(count(0, 200, {.kind = ImageKind::direction}), 0);

    Figure points;
    points.scatter(Points{.x = row_of({1}),
                          .y = row_of({1}),
                          .colors = test::array_of<std::int32_t>({0, 9, 4000}, {1, 3}, device())});
    EXPECT_EQ(warnings_from(points).size(), 1);
}

}  // namespace
}  // namespace lightwell
