#include <cmath>
#include <numeric>
#include <set>
#include <string>

#include <lightwell/view/figure.hpp>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/field.hpp"
#include "view/figure/figure_state.hpp"

namespace lightwell {
namespace {

using test::Picture;
using test::red;
using test::white;

Picture decorated(const Array& field, const FigureOptions& options,
                  const ImageOptions& image = {}) {
    Figure figure(options);
    figure.image(field, image);
    return figure.render();
}

bool has_a_clean_border(const Picture& picture) {
    const auto [width, height] = picture.size;
    for (int at = 0; at < width * height; ++at) {
        const bool on_border = at < width || at >= width * (height - 1) || (at + 1) % width < 2;
        if (on_border && picture.pixels[at] != white) {
            return false;
        }
    }
    return true;
}

class Decoration : public test::DeviceTest {};
LIGHTWELL_ON_EACH_DEVICE(Decoration);

TEST_P(Decoration, StaysWithinTheFrameAndIsTheSameOnEveryDevice) {
    const std::string long_title = "Überhöhung \xFF\n" + std::string(100000, 'W');
    for (const Dims& shape : {Dims{90, 130}, Dims{1, 3000}, Dims{2001, 2}, Dims{1, 1}}) {
        for (const double scale : {0.0, 1.0, -3e-9, 7e30}) {
            const auto picture = [&](Device where) {
                const auto value = [&](int y, int x) { return scale * (1e5 + x - y); };
                return decorated(test::field_of(int(shape[0]), int(shape[1]), where, value),
                                 {.size = Size{421, 303}, .title = scale == 0 ? "" : long_title});
            };
            SCOPED_TRACE(to_string(shape) + " " + std::to_string(scale));
            EXPECT_TRUE(has_a_clean_border(picture(device())));
            EXPECT_TRUE(same_picture(picture(device()), picture(Device::cpu())));
        }
    }
}

TEST_P(Decoration, TheColourBarIsLabelledFromThisFramesRange) {
    const auto ramp = [](double top) {
        return test::field_of(2, 2, device(), [=](int y, int x) { return top * x * y; });
    };
    Figure figure;
    Image image = figure.image(ramp(1));
    const Picture first = figure.render();
    image.update(ramp(700));
    const Picture second = figure.render();
    EXPECT_TRUE(same_picture(second, decorated(ramp(700), {}, {.vmin = 0, .vmax = 700})));
    EXPECT_FALSE(same_picture(second, first));
}

TEST_P(Decoration, NanIsOpaqueOnABackgroundAndElementsAreSquare) {
    const Array field = test::field_of(
        3, 5, device(), [](int y, int x) { return y == 1 && x == 1 ? std::nan("") : x; });
    const double side = std::sqrt(double(decorated(field, {}).count({255, 0, 255})));
    const Picture marked = decorated(field, {}, {.nan_color = red});
    const auto first = std::find(marked.pixels.begin(), marked.pixels.end(), red);
    const auto past = std::find_if(first, marked.pixels.end(), [](Color c) { return c != red; });
    EXPECT_GT(side, 100);
    EXPECT_NEAR(double(past - first), side, 1);
}

TEST_P(Decoration, PanelsLineUpWhateverTheirCaptions) {
    Figure figure({.size = Size{800, 700}, .title = "Grid", .rows = 2, .columns = 2});
    const Array flat = test::array_of<std::uint8_t>({255, 0, 0}, {1, 1, 3}, device());
    for (int index = 0; index < 4; ++index) {
        Axes panel = figure.panel(index / 2, index % 2);
        panel.image(flat);
        panel.set_aspect(Aspect::free);
    }
    figure.panel(0, 0).set_title("Only this one has a title");
    figure.panel(1, 1).set_labels("and this one", "labels");
    const Picture picture = figure.render();
    std::set<std::vector<bool>> rows;
    for (int y = 0; y < 700; ++y) {
        std::vector<bool> is_data(800);
        for (int x = 0; x < 800; ++x) {
            is_data[x] = picture.at(x, y) == red;
        }
        rows.insert(is_data);
    }
    EXPECT_EQ(rows.size(), 2) << "every row should miss the data, or cross it at the same columns";
    EXPECT_TRUE(has_a_clean_border(picture));
    EXPECT_TRUE(test::fails_with(ErrorKind::invalid_argument, "no panel (2, 0)",
                                 [&] { (void)figure.panel(2, 0); }));
}

TEST_P(Decoration, TextStaysWithinItsPanelAndFollowsUpdates) {
    const auto figure_with = [](const std::string& words) {
        Figure figure({.size = Size{200, 60}, .bare = true, .columns = 2});
        figure.image(test::uneven_field(3, 3, device()));
        return std::pair{figure, figure.text(words, {.color = red, .has_backing = false})};
    };
    auto [figure, text] = figure_with("first");
    const Picture first = figure.render();
    const std::string long_words = "∫ µ dξ, and so on far past the edge\nof\nthe\nfirst\npanel";
    text.update(long_words);
    const Picture second = figure.render();
    EXPECT_FALSE(same_picture(second, first));
    EXPECT_TRUE(same_picture(second, figure_with(long_words).first.render()));
    EXPECT_EQ(second.count({0, 0, 0, 0}), 100 * 60);
}

TEST_P(Decoration, AChangeOfThemeOrCaptionReachesTheNextFrame) {
    const Array field = test::uneven_field(20, 30, device());
    Figure changed({.size = Size{400, 300}});
    changed.image(field);
    (void)changed.render();
    changed.set_theme(Theme::dark);
    changed.set_color_bar_label("m/s");
    Figure fresh({.size = Size{400, 300}, .theme = Theme::dark});
    fresh.set_color_bar_label("m/s");
    fresh.image(field);
    const Picture picture = changed.render();
    EXPECT_TRUE(same_picture(picture, fresh.render()));
    EXPECT_LT(picture.at(0, 0).green, 40);
}

TEST_P(Decoration, AHalfFloatFrameHasTheSameColours) {
    Figure figure({.size = Size{301, 203}});
    figure.image(test::uneven_field(20, 30, device()), {.colormap = "gray"});
    const Array bytes = figure.render().to(Device::cpu());
    const Array halves = figure.render(DType::float16).to(Device::cpu());
    ASSERT_EQ(halves.shape(), bytes.shape());
    for (std::int64_t at = 0; at < bytes.size_in_bytes(); ++at) {
        ASSERT_NEAR(kernel::float16_to_float(static_cast<std::uint16_t*>(halves.data())[at]),
                    static_cast<std::uint8_t*>(bytes.data())[at] / 255.0, 0x1p-12);
    }
}

TEST_P(Decoration, AutomaticLimitsHoldAnyFiniteData) {
    const std::vector<std::vector<double>> cases{{1e-300, 1e-300}, {1e300, 1e300},
                                                 {1e-320, 1e-310}, {1e308, 1e308},
                                                 {1, 1.7e308},     {1, 1 + 0x1p-51}};
    for (const AxisScale scale : {AxisScale::linear, AxisScale::log}) {
        for (const std::vector<double>& values : cases) {
            Figure figure({.size = Size{300, 200}});
            figure.line(test::array_of(values, {2}, device()), {.width = 3, .colors = {red}});
            figure.set_scales(AxisScale::linear, scale);
            const Interval y = figure.limits().second;
            SCOPED_TRACE(testing::Message() << values[0] << " to " << values[1]);
            EXPECT_LE(y.from, values[0]);
            EXPECT_GE(y.to, values[1]);
            EXPECT_GT(y.to - y.from, 1e-13 * y.to);
            EXPECT_GT(Picture(figure.render()).count(red), 100);
        }
    }
}

TEST_P(Decoration, AHistogramOfLevelsIsEvenAndOneOfNothingStandsOnZero) {
    std::vector<std::uint8_t> levels(256 * 40);
    std::iota(levels.begin(), levels.end(), 0);
    Figure figure;
    Histogram bars = figure.histogram(test::array_of(levels, {levels.size()}, device()));
    EXPECT_EQ(figure.limits().second, (Interval{0, 42}));
    bars.update(Array(DType::float32, {0}, device()));
    EXPECT_EQ(figure.limits().second, (Interval{0, 1}));
}

TEST_P(Decoration, AFrameTooSmallForItShowsJustTheData) {
    const Array field = test::uneven_field(50, 60, device());
    EXPECT_TRUE(same_picture(decorated(field, {.size = Size{6, 5}, .title = "small"}),
                             decorated(field, {.size = Size{6, 5}, .bare = true})));
}

TEST(Limits, SettingOneAxisKeepsTheZoomAlongTheOther) {
    Figure figure;
    const Interval zoomed{0.25, 0.5};
    view::FigureAccess::scene(figure).panel(0, 0).axes().move_view({zoomed, zoomed});
    for (const Interval y : {Interval{-5, 5}, {-5, 5}, {-6, 6}}) {
        figure.limits(std::nullopt, y);
        EXPECT_EQ(figure.limits(), std::pair(zoomed, y));
    }
    figure.limits(std::nullopt, std::nullopt);
    EXPECT_NE(figure.limits().first, zoomed);
}

}  // namespace
}  // namespace lightwell
