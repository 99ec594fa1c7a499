#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

#include "plot/canvas/deep_canvas.hpp"
#include "support/devices.hpp"
#include "support/field.hpp"

namespace lightwell {
namespace {

using test::field_of;

constexpr int ramp_length = 4096;
constexpr float half_step = 0x1p-11F;  ///< Between two float16 values just below 1.

/// A float16 frame on the host.
struct Levels {
    int width;
    std::vector<float> values;

    explicit Levels(Figure& figure) : width(figure.size().width) {
        const Array frame = figure.render(DType::float16).to(Device::cpu());
        const auto* halves = static_cast<const std::uint16_t*>(frame.data());
        std::transform(halves, halves + frame.size_in_bytes() / 2, std::back_inserter(values),
                       kernel::float16_to_float);
    }

    [[nodiscard]] float at(int x, int y, int channel) const {
        return values.at((y * width + x) * 4 + channel);
    }

    [[nodiscard]] std::size_t colors() const {
        std::set<std::array<float, 4>> seen;
        for (std::size_t at = 0; at < values.size(); at += 4) {
            seen.insert({values[at], values[at + 1], values[at + 2], values[at + 3]});
        }
        return seen.size();
    }

    /// In steps of a byte.
    [[nodiscard]] float farthest_from(const Levels& other) const {
        float most = 0;
        for (std::size_t at = 0; at < values.size(); ++at) {
            most = std::max(most, std::abs(values[at] - other.values.at(at)));
        }
        return most * 255;
    }
};

Levels drawn(const ArrayView& array, const ImageOptions& options = {}, bool is_deep = true) {
    Figure figure({.bare = true, .deep_color = is_deep});
    figure.image(array, options);
    return Levels(figure);
}

Colormap black_to_white() {
    return Colormap(test::Colors{{0, 0, 0}, test::white});
}

class DeepColor : public test::DeviceTest {
protected:
    [[nodiscard]] Array ramp(double from = 0, double to = 1) const {
        return field_of(1, ramp_length, device(),
                        [&](int, int x) { return std::lerp(from, to, x / (ramp_length - 1.0)); });
    }
};
LIGHTWELL_ON_EACH_DEVICE(DeepColor);

TEST(HalfPixels, HoldEveryFloat16FromZeroToOne) {
    for (plot::HalfPixel bits = 0; bits <= 0x3C00; ++bits) {
        const plot::HalfPixel pixel = bits * 0x0001'0001'0001'0001;
        ASSERT_EQ(plot::DeepColor::of_halves(pixel).halves(), pixel);
    }
}

TEST_P(DeepColor, ARampHasAThousandLevelsNearItsBytes) {
    for (const char* name : {"gray", "viridis", "magma_r"}) {
        for (const Norm norm : {Norm::linear, Norm::log, Norm::symlog, Norm::symmetric}) {
            const Array field = ramp(norm == Norm::log ? 1 : -9, 9);
            const ImageOptions options{.colormap = name, .norm = norm};
            const Levels deep = drawn(field, options);
            const Levels plain = drawn(field, options, false);
            EXPECT_GE(deep.colors(), 1000) << name;
            EXPECT_LE(plain.colors(), 256) << name;
            // No two neighbours in these tables are farther apart.
            EXPECT_LE(deep.farthest_from(plain), 3) << name;
        }
    }
}

TEST_P(DeepColor, AValueLiesBetweenTheColoursOfItsTable) {
    const Levels levels = drawn(ramp(), {.colormap = test::thirds()});
    for (int x = 0; x < ramp_length; ++x) {
        const double place = 2 * x / (ramp_length - 1.0);
        for (int channel = 0; channel < 3; ++channel) {
            ASSERT_NEAR(levels.at(x, 0, channel), std::max(0.0, 1 - std::abs(place - channel)),
                        half_step);
        }
        ASSERT_EQ(levels.at(x, 0, 3), 1);
    }
}

TEST_P(DeepColor, ClassesExtremesAndNanKeepTheirOwnColours) {
    const Array classes = test::array_of<std::int32_t>({0, 1, 2, 3, 4}, {1, 5}, device());
    const ImageOptions of_classes{.colormap = test::thirds()};
    EXPECT_EQ(drawn(classes, of_classes).values, drawn(classes, of_classes, false).values);

    const Array odd =
        test::array_of<float>({-1, 0, 1, 2, test::nan, test::infinity}, {1, 6}, device());
    for (const Colormap& colormap :
         {Colormap(), Colormap().with_extremes({test::red, test::green, test::blue})}) {
        const ImageOptions options{.colormap = colormap, .vmin = 0, .vmax = 1};
        EXPECT_EQ(drawn(odd, options).values, drawn(odd, options, false).values);
    }
    const Array flat = ramp(3, 3);
    EXPECT_EQ(drawn(flat).values, drawn(flat, {}, false).values);
}

TEST_P(DeepColor, AColourImageKeepsItsPrecision) {
    std::vector<std::uint16_t> every(0x3C00);
    std::iota(every.begin(), every.end(), std::uint16_t{0});
    const Array halves = test::array_of(every, {1, every.size() / 4, 4}, device(), DType::float16);
    const Levels same = drawn(halves);
    for (std::size_t at = 0; at < every.size(); ++at) {
        ASSERT_EQ(same.values[at], kernel::float16_to_float(every[at])) << at;
    }

    const Levels wide = drawn(test::array_of(every, {1, every.size() / 3, 3}, device()),
                              {.channel_order = ChannelOrder::bgr});
    for (int x = 0; x < wide.width; ++x) {
        const float red = static_cast<float>(3 * x + 2) / 65535;
        ASSERT_NEAR(wide.at(x, 0, 0), red, red * 2 * half_step);
    }
}

TEST_P(DeepColor, PhasesAndDensitiesAreSmoothToo) {
    std::vector<float> turn;
    std::vector<float> points;
    for (int x = 0; x < ramp_length; ++x) {
        const double angle = 2 * std::numbers::pi * x / ramp_length;
        turn.insert(turn.end(), {float(std::cos(angle)), float(std::sin(angle))});
    }
    const Array phases = test::array_of(turn, {1, ramp_length, 2}, device());
    const ImageOptions complex{.kind = ImageKind::complex};
    EXPECT_GT(drawn(phases, complex).colors(), 4000);
    EXPECT_LE(drawn(phases, complex).farthest_from(drawn(phases, complex, false)), 1.2);

    constexpr int columns = 600;
    for (int x = 0; x < columns; ++x) {
        for (int count = 0; count <= x; ++count) {
            points.insert(points.end(), {static_cast<float>(x) + 0.5F, 0.5F});
        }
    }
    for (const Norm norm : {Norm::linear, Norm::equalize}) {
        Figure figure({.size = Size{columns, 1}, .bare = true, .deep_color = true});
        figure.limits(Interval{0, columns}, Interval{0, 1});
        figure.scatter(test::array_of(points, {points.size() / 2, 2}, device()),
                       {.mode = ScatterMode::density, .colormap = black_to_white(), .norm = norm});
        const Levels levels(figure);
        for (int x = 0; x < columns; ++x) {
            ASSERT_NEAR(levels.at(x, 0, 0), x / (columns - 1.0), 1.0 / columns) << x;
        }
    }
}

TEST_P(DeepColor, TheHighestCountHasTheLastColourHoweverManyShareIt) {
    Figure figure({.size = Size{3, 1}, .bare = true, .deep_color = true});
    figure.limits(Interval{0, 3}, Interval{0, 1});
    figure.scatter(
        test::array_of<float>({0.5, 1.5, 1.5, 2.5, 2.5}, {5}, device()),
        test::array_of(std::vector(5, 0.5F), {5}, device()),
        {.mode = ScatterMode::density, .colormap = black_to_white(), .norm = Norm::equalize});
    const Levels levels(figure);
    EXPECT_EQ(levels.at(0, 0, 0), 0);
    EXPECT_EQ(levels.at(2, 0, 0), 1);
}

TEST_P(DeepColor, LayersBlendAndCoverAsInBytes) {
    const Array field = test::uneven_field(40, 50, device());
    const Array veil = test::array_of<float>({0.2F, 0.4F, 0.9F, 0.3F}, {1, 1, 4}, device());
    const Array line = test::array_of<float>({3, 30, 10, 35}, {4}, device());
    const auto layered = [&](bool is_deep) {
        Figure figure({.size = Size{400, 700}, .title = "Deep", .deep_color = is_deep});
        figure.image(field, {.colormap = "gray", .interpolation = Interpolation::bilinear});
        figure.image(veil, {.extent = ImageExtent{10, 30, 30, 10}});
        figure.line(line, {.labels = {"over"}});
        return figure;
    };
    Figure deep = layered(true);
    Figure plain = layered(false);
    const Levels first(deep);
    EXPECT_GT(first.colors(), Levels(plain).colors() + 1500);
    EXPECT_LE(first.farthest_from(Levels(plain)), 3);
    EXPECT_TRUE(test::same_picture(deep.render(), plain.render()));

    EXPECT_EQ(Levels(deep).values, first.values);
    deep.clear();
    plain.clear();
    EXPECT_EQ(Levels(deep).values, Levels(plain).values);
}

TEST_P(DeepColor, TheColourBarIsSmooth) {
    Figure figure({.size = Size{400, 900}, .deep_color = true});
    figure.image(field_of(2, 1, device(), [](int row, int) { return row; }),
                 {.colormap = Colormap(test::Colors{test::red, test::blue})});
    const Levels levels(figure);
    std::set<float> reds;
    for (std::size_t at = 0; at < levels.values.size(); at += 4) {
        if (levels.values[at + 1] == 0) {
            reds.insert(levels.values[at]);
        }
    }
    EXPECT_GT(reds.size(), 400);
}

TEST_P(DeepColor, TheBarOfMarkersOrArrowsKeepsTheStepsThatTheyHave) {
    const Array values = test::array_of<float>({0, 1, 2}, {3}, device());
    const Array field = test::uneven_field(8, 8, device());
    const auto with_bars = [&](bool is_deep) {
        Figure figure({.size = Size{400, 500}, .rows = 2, .deep_color = is_deep});
        figure.scatter({.x = values, .y = values, .values = values}, {.colormap = test::thirds()});
        figure.panel(1, 0).arrows(field, field, {.colormap = test::thirds()});
        return Levels(figure);
    };
    EXPECT_EQ(with_bars(true).farthest_from(with_bars(false)), 0);
}

TEST_P(DeepColor, IsTheSameOnEveryDevice) {
    const auto on = [](Device where) {
        Figure figure({.size = Size{300, 200}, .deep_color = true});
        figure.image(test::uneven_field(700, 90, where));
        return Levels(figure).values;
    };
    EXPECT_EQ(on(device()), on(Device::cpu()));
}

}  // namespace
}  // namespace lightwell
