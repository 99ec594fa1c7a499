#include <cmath>
#include <numeric>
#include <random>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/field.hpp"

namespace lightwell {
namespace {

using test::array_of;
using test::fails_with;
using test::infinity;
using test::nan;
using test::Picture;
using Counts = std::vector<std::int64_t>;
using Edges = std::vector<double>;

Bins bins_of(const ArrayView& values, const HistogramOptions& options) {
    return Figure().histogram(values, options).bins();
}

/// How many pixels of each column are painted.
Counts heights(const Picture& picture) {
    Counts result(picture.size.width);
    for (std::size_t index = 0; index < picture.pixels.size(); ++index) {
        result[index % result.size()] += picture.pixels[index].alpha > 0 ? 1 : 0;
    }
    return result;
}

/// The definition: a bin includes its left edge, and the last one its right edge too.
template <class T>
Counts counted(const std::vector<T>& values, const Edges& edges) {
    Counts counts(edges.size() - 1);
    for (const T element : values) {
        const auto value = static_cast<double>(element);
        if (value >= edges.front() && value <= edges.back()) {
            ++counts[std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin() - 1];
        }
    }
    return counts;
}

class Histograms : public test::DeviceTest {
protected:
    template <class T = float>
    static Array of(const std::vector<T>& values) {
        return array_of(values, {values.size()}, device());
    }

    template <class T>
    static void check_against_definition(double centre, double spread) {
        std::mt19937 random(3);  // NOLINT(cert-*,bugprone-random-generator-seed): repeatable
        for (const int bins : {1, 7, 300, 8192, 50000}) {
            std::vector<T> values(70001);
            std::generate(values.begin(), values.end(), [&] {
                return static_cast<T>(centre + spread * std::normal_distribution()(random));
            });
            const Bins found = bins_of(of(values), {.bins = bins});
            EXPECT_EQ(found.counts, counted(values, found.edges)) << bins;
            EXPECT_EQ(std::reduce(found.counts.begin(), found.counts.end()), 70001) << bins;

            const HistogramOptions given{.bins = bins,
                                         .range = Interval{centre - spread / 3, centre + spread}};
            const Edges edges = bins_of(of(values), given).edges;
            for (const double edge : edges) {
                const auto value = static_cast<T>(edge);
                values.insert(values.end(), {value, static_cast<T>(std::nextafter(value, -1e30F))});
            }
            EXPECT_EQ(bins_of(of(values), given).counts, counted(values, edges)) << bins;
        }
    }
};
LIGHTWELL_ON_EACH_DEVICE(Histograms);

TEST_P(Histograms, FollowNumpysRulesAtTheEdges) {
    const Bins plain = bins_of(of({0, 1, nan, 1, 2, infinity, 3, -infinity}), {.bins = 3});
    EXPECT_EQ(plain.counts, (Counts{1, 2, 2}));
    EXPECT_EQ(plain.edges, (Edges{0, 1, 2, 3}));
    const Bins constant = bins_of(of({5, 5}), {.bins = 2});
    EXPECT_EQ(constant.counts, (Counts{0, 2}));
    EXPECT_EQ(constant.edges, (Edges{4.5, 5, 5.5}));
    for (const Array& nothing : {of({}), of({nan})}) {
        EXPECT_EQ(bins_of(nothing, {.bins = 2}).counts, (Counts{0, 0}));
        EXPECT_EQ(bins_of(nothing, {.bins = 2}).edges, (Edges{0, 0.5, 1}));
    }
    EXPECT_EQ(bins_of(of(std::vector<float>(1000)), {}).counts.size(), 20);
}

TEST_P(Histograms, EveryValueFallsBetweenItsEdges) {
    check_against_definition<float>(0.1, 3);
    check_against_definition<float>(1e6, 2);
    check_against_definition<double>(1.7e9, 0.01);
    check_against_definition<std::int16_t>(0, 300);
    check_against_definition<std::int64_t>(1e12, 1e4);
}

TEST_P(Histograms, CountWhereNumpyCannotMakeEdges) {
    constexpr double largest = std::numeric_limits<double>::max();
    for (const Array& values : {of({1e30F, 1e30F}), of({-3e38F, 3e38F}), of({0, 1e-45F}),
                                of<double>({-largest, largest}), of<double>({largest, largest})}) {
        Figure figure;
        const Bins bins = figure.histogram(values, {.bins = 10, .density = true}).bins();
        EXPECT_EQ(std::reduce(bins.counts.begin(), bins.counts.end()), 2);
        EXPECT_EQ(std::adjacent_find(bins.edges.begin(), bins.edges.end(), std::greater_equal()),
                  bins.edges.end());
        (void)figure.render();
    }
}

TEST_P(Histograms, OfUniformIntegersAreFlatByDefault) {
    const auto levels = [&](int count) {
        std::vector<std::int16_t> values(count);
        std::iota(values.begin(), values.end(), -3);
        return of(values);
    };
    EXPECT_EQ(bins_of(levels(3), {}).edges, (Edges{-3.5, -2.5, -1.5, -0.5}));
    EXPECT_EQ(bins_of(levels(201), {}).counts, Counts(201, 1));
    EXPECT_EQ(bins_of(levels(300), {}).counts, Counts(150, 2));
    EXPECT_EQ(bins_of(levels(400), {.range = Interval{0, 100}}).counts, Counts(101, 1));
    EXPECT_EQ(bins_of(levels(400), {.range = Interval{0, 300}}).counts, Counts(43, 7));

    Figure figure({.size = Size{50, 9}, .bare = true});
    figure.histogram(levels(10));
    EXPECT_EQ(heights(figure.render()), Counts(50, 9));
}

TEST_P(Histograms, TakeAnyShapeAndStrides) {
    std::vector<float> values(4096);
    std::iota(values.begin(), values.end(), 0);
    const Array array = of(values);
    const HistogramOptions each{.bins = 4096, .range = Interval{0, 4096}};
    const std::vector<std::pair<Dims, Dims>> layouts{{{}, {}},
                                                     {{4, 5, 6, 7}, {4, -16, 80, 480}},
                                                     {{700, 2}, {12, 4}},
                                                     {{3, 1, 9, 5}, {-8, 4, 200, 0}},
                                                     {{5, 3, 2}, {8, 100, 1000}},
                                                     {{2, 3, 4, 5}, {8, 40, -200, 1000}}};
    for (const auto& [shape, strides] : layouts) {
        std::vector<float> reached{1000};
        for (int axis = 0; axis < shape.rank(); ++axis) {
            for (const float start : std::exchange(reached, {})) {
                for (std::int64_t step = 0; step < shape[axis]; ++step) {
                    reached.push_back(start + static_cast<float>(step * strides[axis]) / 4);
                }
            }
        }
        const Bins bins = bins_of({static_cast<float*>(array.data()) + 1000, DType::float32, shape,
                                   strides, array.stream()},
                                  each);
        EXPECT_EQ(bins.counts, counted(reached, bins.edges)) << to_string(shape);
    }
    constexpr std::int64_t vast = std::int64_t{1} << 38;
    EXPECT_EQ(
        bins_of({array.data(), DType::float32, {vast, 3}, {0, 4}, array.stream()}, {.bins = 2})
            .counts,
        (Counts{vast, 2 * vast}));
}

TEST_P(Histograms, BarsFollowTheAxes) {
    const Array values = of({0, 1, 1, 1, 1, 1, 1, 1, 1, 3, 3, 4, 4});
    Figure figure({.size = Size{4, 8}, .bare = true});
    figure.histogram(values, {.bins = 4, .color = test::red, .opacity = 0.5});
    EXPECT_EQ(heights(figure.render()), (Counts{1, 8, 0, 4}));
    EXPECT_EQ(Picture(figure.render()).at(0, 7), (Color{255, 0, 0, 128}));
    EXPECT_EQ(test::probe(figure, 1.5, 0), "8 in [1, 2)");
    EXPECT_EQ(test::probe(figure, 4, 0), "4 in [3, 4]");
    figure.limits(Interval{5, 1}, Interval{8, -8});
    EXPECT_EQ(heights(figure.render()), (Counts{0, 2, 0, 4}));
    EXPECT_EQ(Picture(figure.render()).at(1, 4).red, 255);
    figure.limits({}, {});
    figure.set_scales(AxisScale::linear, AxisScale::log);
    EXPECT_EQ(heights(figure.render()), (Counts{2, 8, 0, 6}));

    Figure density({.bare = true});
    density.histogram(values, {.bins = 2, .density = true});
    EXPECT_EQ(density.limits().second, (Interval{0, 9.0 / 2 / 13}));
}

TEST_P(Histograms, ASpikeShowsAmongMoreBinsThanPixels) {
    std::vector<float> values(100000);
    std::iota(values.begin(), values.end(), 0);
    values.insert(values.end(), 999, 31234);
    Figure figure({.size = Size{10, 50}, .bare = true});
    figure.histogram(of(values), {.bins = 100000, .range = Interval{0, 100000}});
    EXPECT_EQ(heights(figure.render()), (Counts{1, 1, 1, 50, 1, 1, 1, 1, 1, 1}));
}

TEST_P(Histograms, ASteadyFrameWaitsOnlyForItsLimits) {
    const Array values = test::uneven_field(100, 100, device());
    const Array first = of({1});
    for (const bool copy : {true, false}) {
        Figure figure;
        Histogram histogram = figure.histogram(first, {.label = "a", .copy = copy});
        const auto update = [&] { histogram.update(values); };
        update();
        EXPECT_TRUE(test::is_steady(figure, update, 1));
        figure.limits(Interval{0, 130}, Interval{0, 500});
        EXPECT_TRUE(test::is_steady(figure, update));
        EXPECT_EQ(histogram.bins().counts, bins_of(values.to(Device::cpu()), {}).counts);
    }
}

TEST(HistogramOptions, AreRefusedWithTheirCause) {
    const Array array(DType::uint8, {4096});
    const auto making = [&](const HistogramOptions& options) {
        return [&array, &options] {
            Figure().histogram({array.data(), DType::uint8, {2, 2, 2, 2}, {1, 3, 9, 27}}, options);
        };
    };
    constexpr ErrorKind invalid = ErrorKind::invalid_argument;
    EXPECT_TRUE(fails_with(invalid, "1 to 1048576 bins", making({.bins = 0})));
    EXPECT_TRUE(fails_with(ErrorKind::too_large, "bins", making({.bins = 1 << 21})));
    EXPECT_TRUE(fails_with(invalid, "in order", making({.range = Interval{2, 1}})));
    EXPECT_TRUE(fails_with(invalid, "finite", making({.range = Interval{0, infinity}})));
    EXPECT_TRUE(fails_with(invalid, "opacity", making({.opacity = 2})));
    EXPECT_TRUE(fails_with(invalid, "cannot borrow", making({.copy = false})));
}

}  // namespace
}  // namespace lightwell
