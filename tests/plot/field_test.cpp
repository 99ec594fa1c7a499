#include <cmath>
#include <limits>
#include <random>

#include <lightwell/view/figure.hpp>

#include "core/memory.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/field.hpp"

namespace lightwell {
namespace {

using test::array_of;
using test::bare;
using test::blue;
using test::clear;
using test::Colors;
using test::fails_with;
using test::field_of;
using test::green;
using test::infinity;
using test::is_steady;
using test::nan;
using test::Picture;
using test::probe;
using test::red;
using test::thirds;
using test::white;

constexpr Color black{0, 0, 0};

/// Colours whose red is their index.
Colormap ramp() {
    Colors colors;
    for (int index = 0; index < 256; ++index) {
        colors.push_back({static_cast<std::uint8_t>(index), 0, 0});
    }
    return Colormap(colors);
}

std::vector<int> levels(const Picture& picture) {
    std::vector<int> result;
    result.reserve(picture.pixels.size());
    for (const Color color : picture.pixels) {
        result.push_back(color == clear ? -1 : color.red);
    }
    return result;
}

std::optional<Interval> range_of(const ArrayView& array, const ImageOptions& options) {
    return Figure().image(array, options).range();
}

class Fields : public test::DeviceTest {
protected:
    static Array array(const std::vector<float>& values, const Dims& shape) {
        return array_of(values, shape, device());
    }
};
LIGHTWELL_ON_EACH_DEVICE(Fields);

TEST_P(Fields, ExtentAndOriginPlaceTheImageAndItsProbe) {
    const Array column = array({0, 1, 2}, {3, 1});
    for (const Origin origin : {Origin::upper, Origin::lower}) {
        const bool is_upper = origin == Origin::upper;
        const Colors expected = is_upper ? Colors{red, green, blue} : Colors{blue, green, red};
        EXPECT_EQ(bare(column, {.colormap = thirds(), .origin = origin}).pixels, expected);

        Figure figure({.bare = true});
        figure.image(
            column,
            {.colormap = thirds(), .extent = ImageExtent{5, -5, 100, 130}, .origin = origin});
        EXPECT_EQ(figure.limits(), std::pair(Interval{5, -5}, Interval{100, 130}));
        EXPECT_EQ(Picture(figure.render()).pixels, expected);
        EXPECT_EQ(probe(figure, 0, 129), is_upper ? "[0, 0] = 0" : "[2, 0] = 2");
        EXPECT_EQ(probe(figure, 0, 131), "");
        figure.limits({}, Interval{110, 140});
        EXPECT_EQ(Picture(figure.render()).pixels, (Colors{clear, expected[0], green}));
    }
}

TEST_P(Fields, ALogRangeIsOverPositiveValuesAlsoWhenReduced) {
    const Array values = array({-5, -5, 0, 0, 1, 1, 30, 30, 1000, 1000, infinity, 1}, {1, 12});
    const ImageOptions options{.colormap = thirds(), .norm = Norm::log};
    EXPECT_EQ(bare(values, options, Size{6, 1}).pixels,
              (Colors{clear, clear, red, green, blue, blue}));
    EXPECT_EQ(range_of(values, options), (Interval{1, 1000}));
    EXPECT_EQ(range_of(values, {.percentiles = Interval{0, 50}, .norm = Norm::log}),
              (Interval{1, 30}));
    EXPECT_EQ(range_of(values, {.norm = Norm::symmetric}), (Interval{-1000, 1000}));
    EXPECT_EQ(range_of(array({0, -1}, {1, 2}), options), std::nullopt);
}

template <class T>
void check_percentiles(Device device, std::mt19937& random) {
    const int rows = 1 + static_cast<int>(random() % 90);
    const int columns = 1 + static_cast<int>(random() % 1500);
    const double centre = random() % 2 == 0 ? 0 : 1000;
    std::vector<T> values(std::size_t{1} * rows * columns);
    std::vector<double> finite;
    for (T& value : values) {
        value = static_cast<T>(std::normal_distribution(centre, 9.0)(random));
        if (std::is_floating_point_v<T> && random() % 50 == 0 && !finite.empty()) {
            value = static_cast<T>(std::array{nan, infinity, -infinity}[random() % 3]);
        } else {
            finite.push_back(static_cast<double>(value));
        }
    }
    std::sort(finite.begin(), finite.end());
    const auto expected = [&](double percent) {
        const double place = static_cast<double>(finite.size() - 1) * (percent / 100);
        const auto index = static_cast<std::size_t>(place);
        return std::lerp(finite[index], finite[std::min(index + 1, finite.size() - 1)],
                         place - std::floor(place));
    };
    const Array array = array_of(values, {rows, columns}, device);
    for (const Interval percentiles : {Interval{0, 100}, {2, 98}, {33.3, 97}}) {
        const Interval found = range_of(array, {.percentiles = percentiles}).value_or(Interval{});
        EXPECT_NEAR(found.from, expected(percentiles.from), 1e-9);
        EXPECT_NEAR(found.to, expected(percentiles.to), 1e-9);
    }
}

TEST_P(Fields, PercentilesAreThoseOfTheSortedFiniteValues) {
    std::mt19937 random(5);  // NOLINT(cert-*,bugprone-random-generator-seed): repeatable
    for (int round = 0; round < 3; ++round) {
        check_percentiles<float>(device(), random);
        check_percentiles<double>(device(), random);
        check_percentiles<std::int16_t>(device(), random);
        check_percentiles<std::int64_t>(device(), random);
    }
    const ImageOptions quartiles{.percentiles = Interval{25, 75}};
    EXPECT_EQ(range_of(array({nan, nan}, {1, 2}), quartiles), std::nullopt);
    EXPECT_EQ(range_of(array({}, {0, 2}), quartiles), std::nullopt);
    const Array pair = array({0, 8}, {1, 2});
    EXPECT_EQ(range_of(pair, quartiles), (Interval{2, 6}));
    EXPECT_EQ(range_of(pair, {.vmin = 1, .percentiles = Interval{25, 75}}), (Interval{1, 6}));
    EXPECT_EQ(range_of({pair.data(), DType::float32, {9, 2}, {0, 4}, pair.stream()}, quartiles),
              (Interval{0, 8}));
}

TEST_P(Fields, BilinearInterpolatesValuesAndKeepsNanInItsSquare) {
    const ImageOptions smooth{
        .colormap = ramp(), .vmin = 0, .vmax = 256, .interpolation = Interpolation::bilinear};
    EXPECT_EQ(levels(bare(array({0, 100, nan, 40, infinity}, {1, 5}), smooth, Size{10, 1})),
              (std::vector{0, 25, 75, 100, -1, -1, 40, 40, 255, 255}));
    EXPECT_EQ(levels(bare(array({0, 0, 0, 160}, {2, 2}), smooth, Size{4, 4})),
              (std::vector{0, 0, 0, 0, 0, 10, 30, 40, 0, 30, 90, 120, 0, 40, 120, 160}));

    // Reduced down and magnified across, between elements that are out of sight.
    Figure figure({.size = Size{2, 1}, .bare = true});
    figure.image(array({0, 100, 200, 0, 100, 200}, {2, 3}), smooth);
    figure.limits(Interval{0.5, 1.5}, {});
    EXPECT_EQ(levels(figure.render()), (std::vector{75, 125}));

    const Array fading =
        array_of<std::uint8_t>({200, 0, 0, 200, 0, 255, 0, 0}, {1, 2, 4}, device());
    EXPECT_EQ(bare(fading, {.interpolation = Interpolation::bilinear}, Size{4, 1}).at(2, 0),
              (Color{200, 0, 0, 50}));
}

TEST_P(Fields, DirectionsAreHuesAndFadeToGreyWhereTheyCancel) {
    const ImageOptions options{.kind = ImageKind::direction};
    const Array last = array({0, 0, 1, 0, 0, -1, 0, -1, 0, 0, 5, 0, nan, 0, 0, 1, 0, 0}, {1, 6, 3});
    EXPECT_EQ(bare(last, options).pixels,
              (Colors{white, black, {255, 12, 12}, {12, 255, 255}, clear, {133, 12, 255}}));
    const Array first = array({0, 0, 0, 0, 1, -1}, {3, 1, 2});
    EXPECT_EQ(bare(first, options).pixels, (Colors{white, black}));
    EXPECT_EQ(bare(first, options, Size{1, 1}).at(0, 0), (Color{127, 127, 127}));
}

TEST_P(Fields, AComplexFieldKeepsItsMagnitudeWhereThePhaseTurnsQuickly) {
    const ImageOptions options{.kind = ImageKind::complex};
    const Array values = array({4, 0, -4, 0, 0, 0, 0, 0, 2, 0, 2, 0, 1, nan, 1, 0}, {1, 8, 2});
    const Color dark{128, 0, 0};
    EXPECT_EQ(bare(values, options).pixels,
              (Colors{red, {0, 255, 255}, black, black, dark, dark, clear, {64, 0, 0}}));
    EXPECT_EQ(bare(values, options, Size{4, 1}).pixels, (Colors{white, black, dark, clear}));
    EXPECT_EQ(range_of(array({3e30F, 4e30F, 3, 4}, {1, 2, 2}), options), (Interval{0, 5e30F}));
    EXPECT_EQ(range_of(values, {.norm = Norm::log, .kind = ImageKind::complex}), (Interval{1, 4}));
}

TEST_P(Fields, OneNanShowsInAVastField) {
    const std::int64_t side = on_cuda() ? 16384 : 2048;
    const Array field(DType::float32, {side, side}, device());
    const core::Queue queue = core::Queue::on(device());
    core::fill_zero(queue, field.data(), field.size_in_bytes());
    core::upload(queue, static_cast<float*>(field.data()) + side * (side - 1) + side / 2, &nan, 4);
    for (const Reduction reduction : {Reduction::mean, Reduction::min, Reduction::max}) {
        const Picture picture = bare(field, {.reduction = reduction, .copy = false}, Size{100, 75});
        EXPECT_EQ(picture.count(clear), 1);
        EXPECT_EQ(picture.at(50, 74), clear);
    }
}

TEST_P(Fields, EveryKindIsAsOnTheCpuAndASteadyFrameCostsNothing) {
    const auto smooth = Interpolation::bilinear;
    const std::vector<std::pair<int, ImageOptions>> kinds{
        {1, {.percentiles = Interval{5, 95}, .interpolation = smooth}},
        {1, {.norm = Norm::log, .origin = Origin::lower}},
        {2, {.interpolation = smooth, .kind = ImageKind::complex}},
        {2, {.percentiles = Interval{1, 90}, .kind = ImageKind::complex}},
        {3, {.interpolation = smooth, .kind = ImageKind::direction}},
        {4, {.vmax = 50, .interpolation = smooth}}};
    for (const auto& [channels, options] : kinds) {
        const Array host = field_of(61, 83 * channels, Device::cpu(), [](int row, int column) {
            return std::sin(row * 0.3 + column * column * 0.001) * (row + 1);
        });
        const Array data = host.to(device());
        const auto view = [count = channels](const Array& from) {
            return ArrayView{from.data(), DType::float32, {61, 83, count}, {}, from.stream()};
        };
        for (const Size size : {Size{23, 19}, Size{200, 30}, Size{190, 170}}) {
            Figure figure({.size = size, .bare = true});
            Image image = figure.image(view(data), options);
            EXPECT_TRUE(same_picture(figure.render(), bare(view(host), options, size))) << channels;
            EXPECT_TRUE(is_steady(figure, [&] { image.update(view(data)); })) << channels;
        }
    }
}

TEST(FieldOptions, AreRefusedWithTheirCause) {
    const auto refused = [](const char* words, const Dims& shape, const ImageOptions& options) {
        constexpr ErrorKind invalid = ErrorKind::invalid_argument;
        EXPECT_TRUE(fails_with(invalid, words, [&] { check_image(DType::uint8, shape, options); }));
        EXPECT_TRUE(fails_with(invalid, words,
                               [&] { Figure().image(Array(DType::uint8, shape), options); }));
    };
    refused("extent", {2, 2}, {.extent = ImageExtent{1, 1, 0, 1}});
    refused("extent", {2, 2}, {.extent = ImageExtent{0, 1, 0, nan}});
    refused("percentiles", {2, 2}, {.percentiles = Interval{60, 40}});
    refused("percentiles", {2, 2}, {.percentiles = Interval{0, 101}});
    refused("positive on a log scale", {2, 2}, {.vmin = 0, .norm = Norm::log});
    refused("linear_width", {2, 2}, {.norm = Norm::symlog, .linear_width = 0});
    refused("densities", {2, 2}, {.norm = Norm::equalize});
    refused("scalar", {2, 2, 3}, {.norm = Norm::log});
    refused("3 components", {2, 2}, {.kind = ImageKind::direction});
    refused("2 components", {5, 5, 3}, {.kind = ImageKind::complex});
    refused("symmetric", {5, 5, 2}, {.norm = Norm::symmetric, .kind = ImageKind::complex});
    refused("no min or max", {5, 5, 3},
            {.reduction = Reduction::max, .kind = ImageKind::direction});
}

}  // namespace
}  // namespace lightwell
