#include <cmath>
#include <limits>

#include <lightwell/core/counters.hpp>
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
using test::nan;
using test::Picture;
using test::red;
using test::thirds;
using test::uneven_field;

class Images : public test::DeviceTest {
protected:
    template <class T = float>
    static Array row(const std::vector<T>& values) {
        return array_of(values, {1, values.size()}, device());
    }
};
LIGHTWELL_ON_EACH_DEVICE(Images);

TEST_P(Images, TheRangeIsOverFiniteValuesOnly) {
    EXPECT_EQ(bare(row({10, infinity, 13, nan, 16, -infinity})).pixels,
              (Colors{red, blue, green, clear, blue, red}));
}

TEST_P(Images, ConstantAllNanAndEmptyArraysHaveAPicture) {
    EXPECT_EQ(bare(row({5, nan, 5})).pixels, (Colors{red, clear, red}));
    EXPECT_EQ(bare(row({nan, nan})).pixels, (Colors{clear, clear}));
    EXPECT_EQ(bare(row({-infinity, infinity})).pixels, (Colors{red, blue}));
    EXPECT_EQ(bare(Array(DType::float32, {0, 2}, device())).pixels, (Colors{clear, clear}));
}

TEST_P(Images, NanKeepsItsColourWhenTheLimitsAreEqual) {
    EXPECT_EQ(bare(row({1, nan, 9}), {.colormap = thirds(), .vmin = 3, .vmax = 3}).pixels,
              (Colors{red, clear, red}));
}

TEST_P(Images, DataBeyondTheOnlyLimitStaysOnItsSide) {
    EXPECT_EQ(bare(row({1, 2}), {.colormap = thirds(), .vmin = 5}).pixels, (Colors{red, red}));
    EXPECT_EQ(bare(row({1, 2}), {.colormap = thirds(), .vmax = -5}).pixels, (Colors{blue, blue}));
    EXPECT_EQ(bare(row({3, 6}), {.colormap = thirds(), .vmin = 0}).pixels, (Colors{green, blue}));
}

TEST_P(Images, TheWidestRangesDoNotOverflow) {
    const auto check = [](auto largest) {
        using T = decltype(largest);
        const Array values =
            row<T>({-largest, -largest, largest / 8, largest / 8, largest, largest});
        EXPECT_EQ(bare(values).pixels, (Colors{red, red, green, green, blue, blue}));
        EXPECT_EQ(bare(values, {.colormap = thirds()}, Size{3, 1}).pixels,
                  (Colors{red, green, blue}));
    };
    check(std::numeric_limits<float>::max());
    check(std::numeric_limits<double>::max());
}

TEST_P(Images, AFinePatternDoesNotAlias) {
    const Array checks = field_of(999, 1501, device(), [](int y, int x) { return (x + y) % 2; });
    EXPECT_EQ(bare(checks, {.colormap = thirds()}, Size{211, 97}).count(green), 211 * 97);
    EXPECT_EQ(bare(checks, {.colormap = thirds(), .reduction = Reduction::nearest}, Size{211, 97})
                  .count(green),
              0);
}

TEST_P(Images, AFlatRegionOnTheEdgeOfTwoColoursDoesNotSpeckle) {
    const Array flat = field_of(701, 1003, device(), [](int, int) { return 0.7; });
    const ImageOptions options{
        .colormap = Colormap(Colors{red, blue}), .vmin = 0, .vmax = 2 * 0.7F};
    EXPECT_EQ(bare(flat, options, Size{97, 89}).count(blue), 97 * 89);
}

TEST_P(Images, OneNanOrSpikeSurvivesReduction) {
    const auto one = [](float value) {
        return field_of(900, 1200, device(),
                        [=](int y, int x) { return y == 451 && x == 1199 ? value : 0; });
    };
    EXPECT_EQ(bare(one(nan), {}, Size{12, 9}).count(clear), 1);
    EXPECT_EQ(
        bare(one(1), {.colormap = thirds(), .reduction = Reduction::max}, Size{12, 9}).at(11, 4),
        blue);
}

TEST_P(Images, ColourImagesComeInEveryChannelLayout) {
    const Array last = array_of<std::uint8_t>({1, 2, 3, 4, 5, 6}, {1, 2, 3}, device());
    const Array first = array_of<std::uint8_t>({1, 4, 2, 5, 3, 6, 7, 8}, {4, 1, 2}, device());
    EXPECT_EQ(bare(last).pixels, (Colors{{1, 2, 3}, {4, 5, 6}}));
    EXPECT_EQ(bare(last, {.channel_order = ChannelOrder::bgr}).pixels,
              (Colors{{3, 2, 1}, {6, 5, 4}}));
    EXPECT_EQ(bare(first).pixels, (Colors{{1, 2, 3, 7}, {4, 5, 6, 8}}));
    EXPECT_EQ(bare(first, {.channel_order = ChannelOrder::bgr}).pixels,
              (Colors{{3, 2, 1, 7}, {6, 5, 4, 8}}));
    EXPECT_EQ(bare(last, {.channel_axis = ChannelAxis::first}).size, (Size{3, 2}));
}

TEST_P(Images, ColoursScaleByTheirType) {
    const auto color = [](const auto& values, const ImageOptions& options = {}) {
        return bare(array_of(values, {1, 1, 3}, device()), options).at(0, 0);
    };
    EXPECT_EQ(color(std::vector<float>{-1, 0.5, 2}), (Color{0, 127, 255}));
    EXPECT_EQ(color(std::vector<float>{0, 128, 255}, {.vmax = 255}), (Color{0, 128, 255}));
    EXPECT_EQ(color(std::vector<float>{0, nan, 1}), clear);
    EXPECT_EQ(color(std::vector<std::uint16_t>{0, 257 * 100, 65535}), (Color{0, 100, 255}));
    EXPECT_EQ(color(std::vector<std::int64_t>{-5, 100, 999}), (Color{0, 100, 255}));
}

TEST_P(Images, ATransparentElementLendsNoColourToItsPixel) {
    const Array image =
        array_of<std::uint8_t>({200, 0, 10, 254, 0, 255, 0, 0}, {1, 2, 4}, device());
    EXPECT_EQ(bare(image, {}, Size{1, 1}).at(0, 0), (Color{200, 0, 10, 127}));
}

TEST_P(Images, LimitsCropFlipAndKeepTheWholeArraysRange) {
    Figure figure({.size = Size{3, 1}, .bare = true});
    figure.image(row({0, 0, 0, 0, 4, 4, 4, 4, 9}), {.colormap = thirds()});
    figure.limits(Interval{1.5, 7.5}, {});
    EXPECT_EQ(Picture(figure.render()).pixels, (Colors{red, green, green}));
    figure.limits(Interval{7.5, 1.5}, {});
    EXPECT_EQ(Picture(figure.render()).pixels, (Colors{green, green, red}));
    figure.limits(Interval{6.5, 9.5}, {});
    EXPECT_EQ(Picture(figure.render()).pixels, (Colors{green, blue, clear}));
    figure.limits(Interval{1e300, 1.1e300}, {});
    EXPECT_EQ(Picture(figure.render()).count(clear), 3);
}

TEST_P(Images, AnyZoomStaysWithinTheArray) {
    for (const double edge : {-0.5, 1.5}) {
        for (const double width : {1e-13, -1e-13, 1e-9, -1e-9, 1e-6, -1e-6, 1e-4, -1e-4}) {
            Figure figure({.size = Size{300, 2}, .bare = true});
            const Array values = row({0, 1});
            figure.image(values, {.colormap = thirds(), .copy = false});
            figure.limits(Interval{edge - width, edge + width}, {});
            const Picture picture = figure.render();
            EXPECT_EQ(picture.count(edge < 0 ? red : blue), 300) << edge << " " << width;
            EXPECT_EQ(picture.count(clear), 300);
        }
    }
}

TEST_P(Images, ASnapshotKeepsItsValuesAndALoanFollowsTheArray) {
    const Array values = row({0, 1, 2});
    Figure copied({.bare = true});
    Figure lent({.bare = true});
    Image snapshot = copied.image(values, {.colormap = thirds()});
    lent.image(values, {.colormap = thirds(), .copy = false});
    EXPECT_EQ(Picture(lent.render()).pixels, (Colors{red, green, blue}));

    const std::array<float, 3> later{20, 10, 0};
    core::upload(core::Queue::on(device()), values.data(), later.data(), sizeof later);
    EXPECT_EQ(Picture(copied.render()).pixels, (Colors{red, green, blue}));
    EXPECT_EQ(Picture(lent.render()).pixels, (Colors{blue, green, red}));
    snapshot.update(values);
    EXPECT_EQ(Picture(copied.render()).pixels, (Colors{blue, green, red}));
}

TEST_P(Images, EveryChangeReachesTheNextFrame) {
    const Size size{31, 17};
    const Array field = uneven_field(100, 150, device());
    Figure figure({.size = size, .bare = true});
    Image image = figure.image(uneven_field(40, 7, Device::cpu()), {.vmin = 0, .vmax = 50});
    (void)figure.render();
    image.update(field);
    EXPECT_TRUE(same_picture(figure.render(), bare(field, {.vmin = 0, .vmax = 50}, size)));
    image.set_range({}, {});
    EXPECT_TRUE(same_picture(figure.render(), bare(field, {}, size)));
    image.set_colormap("twilight");
    EXPECT_TRUE(same_picture(figure.render(), bare(field, {.colormap = "twilight"}, size)));
    image.set_reduction(Reduction::min);
    EXPECT_TRUE(same_picture(
        figure.render(), bare(field, {.colormap = "twilight", .reduction = Reduction::min}, size)));
}

TEST_P(Images, OffsetsPastFourGigabytesAreRight) {
    // Only the elements are written, so the host never commits the memory between them.
    constexpr std::int64_t pitch = std::int64_t{3} << 29;
    const Array buffer(DType::uint8, {3 * pitch + 8}, device());
    for (int index = 0; index < 4; ++index) {
        const std::array<float, 2> values{float(index), float(index)};
        core::upload(core::Queue::on(device()),
                     static_cast<std::byte*>(buffer.data()) + index * pitch, values.data(), 8);
    }
    const ArrayView view{buffer.data(), DType::float32, {4, 2}, {pitch, 4}, buffer.stream()};
    for (const bool copy : {true, false}) {
        const ImageOptions options{.colormap = thirds(), .copy = copy};
        EXPECT_EQ(bare(view, options, Size{1, 2}).pixels, (Colors{red, blue}));
        EXPECT_EQ(bare(view, options).at(1, 3), blue);
    }
}

TEST_P(Images, ABroadcastCostsOnlyItsDistinctElements) {
    const Array values = row({0, 1, 2});
    const ArrayView view{
        values.data(), DType::float32, {std::int64_t{1} << 38, 3}, {0, 4}, values.stream()};
    EXPECT_EQ(bare(view, {.colormap = thirds()}, Size{3, 2}).pixels,
              (Colors{red, green, blue, red, green, blue}));
}

TEST_P(Images, ARefusedChangeLosesNothing) {
    Figure figure({.bare = true});
    Image image = figure.image(row({0, 1, 2}), {.colormap = thirds()});
    const auto updating = [&](const Dims& shape) {
        return [&image, shape] { image.update(Array(DType::uint8, shape, device())); };
    };
    constexpr ErrorKind invalid = ErrorKind::invalid_argument;
    EXPECT_TRUE(fails_with(invalid, "(5,) has 1", updating({5})));
    EXPECT_TRUE(fails_with(invalid, "(2, 2, 2, 2) has 4", updating({2, 2, 2, 2})));
    EXPECT_TRUE(fails_with(invalid, "1, 3 or 4 channels", updating({5, 6, 7})));
    EXPECT_TRUE(fails_with(invalid, "vmin (2) is above vmax (1)", [&] { image.set_range(2, 1); }));
    EXPECT_TRUE(fails_with(invalid, "vmax must be finite", [&] { image.set_range({}, nan); }));
    EXPECT_TRUE(fails_with(invalid, "x limits", [&] { figure.limits(Interval{1, 1}, {}); }));
    EXPECT_EQ(Picture(figure.render()).pixels, (Colors{red, green, blue}));
}

TEST(Colormaps, RefuseWhatTheyDoNotHave) {
    for (const char* name : {"virdis", "", "_r", "jet_r_r"}) {
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "viridis, magma",
                               [&] { (void)Colormap(name); }));
    }
    EXPECT_TRUE(
        fails_with(ErrorKind::invalid_argument, "1 to 65536", [] { (void)Colormap(Colors{}); }));
    EXPECT_EQ(Colormap::names().size(), 13);
}

TEST(Colormaps, NoneComesNearTheColourOfNan) {
    for (const std::string_view name : Colormap::names()) {
        const Colormap colormap(name);
        for (const Color color : colormap.colors()) {
            ASSERT_GT((255 - color.red) + color.green + (255 - color.blue), 200) << name;
        }
    }
}

}  // namespace
}  // namespace lightwell
