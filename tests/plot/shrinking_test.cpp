// A pixel over several elements shows nothing that is not there, and hides little that is.

#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <random>

#include <lightwell/view/figure.hpp>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/picture.hpp"

namespace lightwell {
namespace {

class Shrinking : public test::DeviceTest {
protected:
    static constexpr float missing = std::numeric_limits<float>::quiet_NaN();
    static constexpr float masked = std::bit_cast<float>(~0U);
    static constexpr Color magenta{255, 0, 255};
    static constexpr Color clear{0, 0, 0, 0};

    static test::Picture draw(const ArrayView& array, Size size, const ImageOptions& options) {
        Figure figure({.size = size, .bare = true});
        figure.image(array, options);
        return figure.render();
    }

    /// With a `masked_dtype`, it is a masked array.
    static test::Picture draw(const std::vector<float>& values, const Dims& shape, Size size,
                              const ImageOptions& options, std::optional<DType> masked_dtype = {}) {
        const auto draw_on = [&](Device where) {
            const Array array = test::array_of(values, shape, where);
            ArrayView view = array;
            view.masked_dtype = masked_dtype;
            return draw(view, size, options);
        };
        test::Picture picture = draw_on(device());
        if (on_cuda()) {
            EXPECT_TRUE(same_picture(picture, draw_on(Device::cpu())));
        }
        return picture;
    }

    /// Its two ends meet, and a colour's red and green spell its index.
    static Colormap numbered_circle() {
        std::vector<Color> colors(1024);
        for (int index = 0; index < 1023; ++index) {
            colors[index] = {std::uint8_t(index % 256), std::uint8_t(index / 256), 0};
        }
        colors.back() = {0, 0, 1};
        return Colormap(colors);
    }
    static double turns_shown(Color color) {
        return ((color.blue > 0 ? 1023 : color.red + 256 * color.green) + 0.5) / 1024;
    }
};
LIGHTWELL_ON_EACH_DEVICE(Shrinking);

TEST_P(Shrinking, ScatteredNansLeaveEveryKindOfImageAsItWas) {
    const std::array<std::pair<ImageKind, int>, 5> kinds{{{ImageKind::automatic, 1},
                                                          {ImageKind::automatic, 3},
                                                          {ImageKind::automatic, 4},
                                                          {ImageKind::direction, 3},
                                                          {ImageKind::complex, 2}}};
    for (const auto& [kind, channels] : kinds) {
        std::mt19937 random(channels);
        std::vector<float> whole;
        std::vector<float> holed;
        for (int index = 0; index < 256 * 256 * channels; ++index) {
            const int pixel = index / channels / 256 / 16 * 16 + index / channels % 256 / 16;
            whole.push_back(float((pixel * 7 + index % channels * 5) % 16 + 1) / 16);
            holed.push_back(random() % 40 == 0 ? missing : whole.back());
        }
        const ImageOptions options{.nan_color = magenta, .kind = kind};
        EXPECT_TRUE(same_picture(draw(holed, {256, 256, channels}, {16, 16}, options),
                                 draw(whole, {256, 256, channels}, {16, 16}, options)))
            << channels;
    }
}

TEST_P(Shrinking, APixelThatIsMostlyMissingStaysMissing) {
    // Pixel x has x of its 8 rows missing.
    std::vector<float> values(8 * 9);
    for (int index = 0; index < 8 * 9; ++index) {
        values[index] = index / 9 < index % 9 ? missing : 1;
    }
    const test::Picture picture = draw(
        values, {8, 9}, {9, 1}, {.colormap = "gray", .vmin = 0, .vmax = 1, .nan_color = magenta});
    for (int x = 0; x < 9; ++x) {
        EXPECT_EQ(picture.at(x, 0), x <= 4 ? (Color{255, 255, 255}) : magenta) << x;
    }
}

TEST_P(Shrinking, EveryOtherRowMayBeMissingAtAnyRatio) {
    std::vector<float> values(std::size_t{600} * 40);
    for (int index = 0; index < 600 * 40; ++index) {
        values[index] = index / 40 % 2 == 0 ? missing : 1;
    }
    for (int height = 7; height <= 400; height += 13) {
        EXPECT_EQ(draw(values, {600, 40}, {5, height}, {.nan_color = magenta}).count(magenta), 0)
            << height;
    }
}

TEST_P(Shrinking, OneNanShowsBesideAMissingRegionAndFromFrameToFrame) {
    const auto field = [](int nans_apart) {
        return test::field_of(512, 512, device(), [=](int row, int column) {
            return row < 256 || (row * 512 + column) % nans_apart == 1 ? missing : float(row);
        });
    };
    Figure figure({.size = Size{64, 64}, .bare = true});
    Image image = figure.image(field(11), {.nan_color = magenta});
    for (int frame = 0; frame < 140; ++frame) {
        const int nans_apart = frame % 3 == 1 ? 11 : 200'003;
        image.update(field(nans_apart));
        EXPECT_EQ(test::Picture(figure.render()).count(magenta), 32 * 64 + int{nans_apart > 11});
    }
}

TEST_P(Shrinking, HugePixelsAreMendedInParts) {
    std::vector<float> values(900 * 700);
    for (int index = 0; index < 900 * 700; ++index) {
        values[index] = index % 13 == 0 ? missing : float(index % 700);
    }
    const test::Picture picture =
        draw(values, {900, 700}, {5, 3}, {.colormap = "gray", .vmin = 0, .vmax = 699});
    for (int x = 0; x < 5; ++x) {
        EXPECT_NEAR(picture.at(x, 1).red, (x + 0.5) / 5 * 256, 1.6);
    }
}

TEST_P(Shrinking, AMaskHidesOnlyWhatItMostlyCoversAndNoNan) {
    std::vector<float> values(64 * 64, 1);
    for (int index = 0; index < 64 * 64; ++index) {
        values[index] = index / 64 % 4 == 0 || index % 64 >= 48 ? masked : 1;
    }
    values[9 * 64 + 9] = missing;
    const ImageOptions options{.colormap = "gray", .vmin = 0, .vmax = 1};
    const test::Picture picture = draw(values, {64, 64}, {8, 8}, options, DType::float32);
    EXPECT_EQ(picture.count({255, 255, 255}), 6 * 8 - 1);
    EXPECT_EQ(picture.at(1, 1), clear);

    const Array array = test::array_of(values, {64, 64}, device());
    ArrayView view = array;
    view.masked_dtype = DType::float32;
    Figure figure({.size = Size{200, 160}, .scale = 0.5});
    figure.limits(Interval{-0.5, 1000}, Interval{1000, -0.5});
    figure.image(view, options);
    const std::int64_t spoilt = test::Picture(figure.render()).count(magenta);
    EXPECT_TRUE(spoilt >= 1 && spoilt <= 4) << spoilt;
}

TEST_P(Shrinking, PhasesHaveTheirCircularMean) {
    std::mt19937 random(5);
    std::normal_distribution<double> jitter;
    std::vector<float> phases(96 * 96);
    for (int index = 0; index < 96 * 96; ++index) {
        const int row = index / 96;
        const double turns = index % 96 / 96.0 + jitter(random) * row / 700;
        phases[index] = index % 29 == 0 ? missing : float(360 * (turns - std::floor(turns)) - 100);
    }
    phases[1] = -100;
    phases[2] = 260;
    for (const bool is_given : {false, true}) {
        const test::Picture picture =
            draw(phases, {96, 96}, {12, 12},
                 {.colormap = numbered_circle(),
                  .vmin = is_given ? std::optional(-100.0) : std::nullopt});
        for (int pixel = 0; pixel < 12 * 12; ++pixel) {
            std::complex<double> sum;
            for (int at = 0; at < 64; ++at) {
                const double phase =
                    phases[(pixel / 12 * 8 + at / 8) * 96 + pixel % 12 * 8 + at % 8];
                sum +=
                    std::isnan(phase) ? 0 : std::polar(1.0, (phase + 100) / 180 * std::numbers::pi);
            }
            const double wanted = std::arg(sum) / 2 / std::numbers::pi;
            EXPECT_NEAR(std::remainder(turns_shown(picture.pixels[pixel]) - wanted, 1), 0, 0.002);
        }
    }
}

TEST_P(Shrinking, TheMeanFollowsTheColormapTheRangeAndAnExplicitChoice) {
    const Array phases = test::array_of<std::uint8_t>({10, 10, 190, 190}, {1, 4}, device());
    Figure figure({.size = Size{1, 1}, .bare = true});
    Image image = figure.image(phases, {.colormap = "gray", .vmin = 0, .vmax = 200});
    const auto shown = [&] { return test::Picture(figure.render()).at(0, 0); };
    EXPECT_EQ(shown().red, 128);
    image.set_colormap(numbered_circle());
    EXPECT_NEAR(std::remainder(turns_shown(shown()), 1), 0, 0.002);
    image.set_range(0, 800);
    EXPECT_NEAR(turns_shown(shown()), 0.125, 0.002);
    image.set_range(0, 200);
    image.set_reduction(Reduction::mean);
    EXPECT_NEAR(turns_shown(shown()), 0.5, 0.002);
}

TEST_P(Shrinking, ClassesStayClasses) {
    const std::vector<Color> palette{{255, 0, 0}, {0, 255, 0}, {0, 0, 255}};
    std::vector<std::int32_t> classes(2048 * 512);
    for (std::size_t index = 0; index < classes.size(); ++index) {
        classes[index] = index % 7 < 3 ? 0 : 2;
    }
    const Array array = test::array_of(classes, {2048, 512}, device());
    for (const bool picture_only : {false, true}) {
        ImageOptions options{.colormap = Colormap(palette), .picture_only = picture_only};
        const test::Picture picture = draw(array, {50, 50}, options);
        EXPECT_EQ(picture.count(palette[1]), 0);
        EXPECT_NEAR(double(picture.count(palette[0])), 2500 * 3.0 / 7, 150);
        options.reduction = Reduction::mean;
        EXPECT_EQ(draw(array, {50, 50}, options).count(palette[1]), 2500);
    }
    const test::Picture of_masked =
        draw({0, 0, 2, 2, 0, 2}, {1, 6}, {2, 1}, {.colormap = Colormap(palette)}, DType::uint8);
    EXPECT_EQ(of_masked.pixels, (std::vector{palette[0], palette[0]}));
}

TEST_P(Shrinking, TheExtremeKeepsItsSign) {
    const test::Picture picture =
        draw({1, -2, 1, 2, -1, -1, 2, -2, 0}, {1, 9}, {3, 1},
             {.colormap = "gray", .norm = Norm::symmetric, .reduction = Reduction::extreme});
    EXPECT_EQ(picture.pixels, (std::vector<Color>{{0, 0, 0}, {255, 255, 255}, {255, 255, 255}}));
    EXPECT_TRUE(test::fails_with(ErrorKind::invalid_argument, "no extreme", [] {
        check_image(DType::float32, {4, 4, 3},
                    {.reduction = Reduction::extreme, .kind = ImageKind::direction});
    }));
}

}  // namespace
}  // namespace lightwell
