#include <cmath>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/field.hpp"

namespace lightwell {
namespace {

using test::array_of;
using test::fails_with;
using test::field_of;
using test::Picture;
using test::same_picture;

/// The ink in a square: its amount, its width, and its centroid from the square's centre.
struct Ink {
    double amount = 0;
    double x = 0;
    double y = 0;
    int width = 0;

    Ink(const Picture& picture, int left, int top, int side) {
        for (int column = 0; column < side; ++column) {
            const double before = amount;
            for (int row = 0; row < side; ++row) {
                const double alpha = picture.at(left + column, top + row).alpha / 255.0;
                amount += alpha;
                x += alpha * (column + 0.5 - side / 2.0);
                y += alpha * (row + 0.5 - side / 2.0);
            }
            width += amount > before ? 1 : 0;
        }
    }
};

Picture arrows_of(const ArrayView& u, const ArrayView& v, Size size,
                  const ArrowsOptions& options = {}) {
    Figure figure({.size = size, .bare = true});
    figure.arrows(u, v, options);
    return figure.render();
}

class VectorFields : public test::DeviceTest {
protected:
    static Array row(const std::vector<float>& values) {
        return array_of(values, {1, values.size()}, device());
    }
};
LIGHTWELL_ON_EACH_DEVICE(VectorFields);

TEST_P(VectorFields, AnArrowsHeadLeadsInDataCoordinates) {
    const auto angle = [&](const ArrowsOptions& options) {
        const Ink ink(arrows_of(row({3}), row({4}), {60, 60}, options), 0, 0, 60);
        return std::atan2(ink.y, ink.x);
    };
    EXPECT_NEAR(angle({}), std::atan2(4, 3), 0.03);
    EXPECT_NEAR(angle({.origin = Origin::lower}), std::atan2(-4, 3), 0.03);
    EXPECT_NEAR(angle({.extent = ImageExtent{1, 0, 0, 4}}), std::atan2(-1, -3), 0.03);
}

TEST_P(VectorFields, StrayNansKeepTheirArrowsAndAMaskedRegionHasNone) {
    const auto picture = [&](bool has_strays) {
        const auto part = [&](double value) {
            return field_of(200, 400, device(), [&](int row, int column) {
                const bool is_stray = has_strays && (row * 7 + column * 3) % 11 == 0;
                return column >= 200 || is_stray ? test::nan : value;
            });
        };
        return arrows_of(part(3), part(-4), {80, 40}, {.spacing = 20});
    };
    EXPECT_TRUE(same_picture(picture(true), picture(false)));
    EXPECT_GT(Ink(picture(true), 0, 0, 40).amount, 40);
    EXPECT_EQ(Ink(picture(true), 40, 0, 40).amount, 0);
}

TEST_P(VectorFields, RegularNansKeepTheirArrows) {
    const auto picture = [&](int period, int phase) {
        const Array part = field_of(128, 128, device(), [&](int /*row*/, int column) {
            return column % period == phase ? test::nan : 1;
        });
        return arrows_of(part, part, {30, 30});
    };
    for (const int period : {3, 4, 8}) {
        for (int phase = 0; phase < period; ++phase) {
            EXPECT_TRUE(same_picture(picture(period, phase), picture(period, -1)));
        }
    }
}

TEST_P(VectorFields, LengthFollowsMagnitudeAndNanHasNoArrow) {
    const Array u = row({8, -4, 0, test::nan, test::infinity});
    const Array v = row({0, 0, 0, 0, 0});
    const auto widths = [&](const ArrowsOptions& options) {
        const Picture picture = arrows_of(u, v, {200, 40}, options);
        std::vector<int> result;
        for (int left = 0; left < 200; left += 40) {
            result.push_back(Ink(picture, left, 0, 40).width);
        }
        return result;
    };
    EXPECT_EQ(widths({}), (std::vector{38, 19, 2, 0, 0}));
    EXPECT_EQ(widths({.scale = 16}), (std::vector{20, 10, 2, 0, 0}));

    const Picture coloured = arrows_of(u, v, {200, 40}, {.width = 4, .colormap = test::thirds()});
    EXPECT_EQ(coloured.at(20, 20), test::blue);
    EXPECT_EQ(coloured.at(60, 20), test::green);
    EXPECT_EQ(coloured.at(100, 20), test::red);
}

TEST_P(VectorFields, AreThinnedByAveragingAndZoomingShowsMore) {
    const Array u = field_of(300, 600, device(), [](int, int x) { return x % 2 == 0 ? 5 : -3; });
    const Array v = field_of(300, 600, device(), [](int, int) { return 0; });
    const Picture means = arrows_of(row({1, 1}), row({0, 0}), {48, 24});
    Figure figure({.size = Size{48, 24}, .bare = true});
    figure.arrows(u, v);
    EXPECT_TRUE(same_picture(figure.render(), means));
    figure.limits(Interval{99.5, 101.5}, Interval{7.5, 6.5});
    EXPECT_TRUE(same_picture(figure.render(), arrows_of(row({5, -3}), row({0, 0}), {48, 24})));
    EXPECT_EQ(test::probe(figure, 101, 7), "[7, 101] = (-3, 0)");

    const Array one = row({1, 0});
    constexpr std::int64_t vast = 1 << 19;
    figure.clear();
    figure.limits({}, {});
    figure.arrows({one.data(), DType::float32, {vast, 2 * vast, 2}, {0, 0, 4}, one.stream()});
    EXPECT_TRUE(same_picture(figure.render(), means));
}

TEST_P(VectorFields, AreAsOnTheCpuAtAnyZoomAndASteadyFrameCostsNothing) {
    const Array host = field_of(90, 2 * 130, Device::cpu(), [](int y, int x) {
        return x % 2 == 0 ? std::sin(y * 0.1) : std::cos(x * 0.03);
    });
    const Array data = host.to(device());
    const ArrayView both{data.data(), DType::float32, {90, 130, 2}, {}, data.stream()};
    const auto part = [&](int index) {
        return ArrayView{
            static_cast<float*>(host.data()) + index, DType::float32, {90, 130}, {1040, 8}};
    };
    const ArrowsOptions options{.spacing = 9, .scale = 0.3, .colormap = "magma", .opacity = 0.8};
    Figure figure({.size = Size{300, 200}});
    Figure expected({.size = Size{300, 200}});
    Arrows arrows = figure.arrows(both, options);
    expected.arrows(part(0), part(1), options);
    for (const Interval limits :
         {Interval{-9, 140}, {31.7, 12.2}, {5, 5 + 1e-12}, {-1e300, 1e300}, {1e9, 2e9}}) {
        figure.limits(limits, limits);
        expected.limits(limits, limits);
        EXPECT_TRUE(same_picture(figure.render(), expected.render())) << limits.from;
        EXPECT_TRUE(test::is_steady(figure, [&] { arrows.update(both); }));
    }
}

TEST(ArrowsOptions, AreRefusedWithTheirCause) {
    const Array field = array_of<float>({1, 2}, {1, 2});
    Figure figure({.size = Size{9, 9}, .bare = true});
    const auto refused = [](const char* words, const auto& action) {
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, words, action));
    };
    refused("(1, 2) and (2, 1)", [&] { figure.arrows(field, Array(DType::float32, {2, 1})); });
    refused("2 components", [&] { figure.arrows(field); });
    refused("spacing", [&] { figure.arrows(field, field, {.spacing = 0}); });
    refused("scale", [&] { figure.arrows(field, field, {.scale = -1}); });
    refused("width", [&] { figure.arrows(field, field, {.width = test::nan}); });
    figure.arrows(Array(DType::float32, {0, 3, 2}));
    refused("linear axes", [&] { figure.set_scales(AxisScale::log, AxisScale::linear); });
    EXPECT_EQ(Picture(figure.render()).count(test::clear), 81);
}

}  // namespace
}  // namespace lightwell
