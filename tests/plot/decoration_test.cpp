#include <cmath>
#include <numeric>
#include <random>
#include <set>
#include <string>

#include <lightwell/view/figure.hpp>

#include "plot/decor/date_ticks.hpp"
#include "plot/decor/scale_ticks.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/field.hpp"
#include "view/figure/figure_state.hpp"

namespace lightwell {
namespace {

using plot::Ticks;
using test::Picture;

/// With a power of ten as 1e-7.
std::string in_ascii(const plot::Label& label) {
    std::string text(label.view());
    if (const std::size_t power = text.find_first_of("ABCDEFGHIJM"); power != std::string::npos) {
        text[power - 1] = 'e';
    }
    for (char& letter : text) {
        letter =
            letter == 'M' ? '-' : (std::isupper(letter) != 0 ? char(letter - 'A' + '0') : letter);
    }
    return text;
}

std::string written(double low, double high, plot::TickRules rules = {6}) {
    const Ticks ticks = Ticks::within(low, high, rules);
    std::string text;
    for (int index = 0; index < ticks.count; ++index) {
        text += std::string(ticks.label(index).view()) + " ";
    }
    return text + "|" + in_ascii(ticks.note());
}

TEST(Ticks, AreRoundAndShort) {
    EXPECT_EQ(written(0, 1), "0.0 0.2 0.4 0.6 0.8 1.0 |");
    EXPECT_EQ(written(236, 1076), "400 600 800 1000 |");
    EXPECT_EQ(written(-2500, 1200), "-2000 -1000 0 1000 |");
    EXPECT_EQ(written(-0.3F, 0.1F), "-0.3 -0.2 -0.1 0.0 0.1 |");
    EXPECT_EQ(written(0, 2.4e-7), "0.0 0.5 1.0 1.5 2.0 |x1e-7");
    EXPECT_EQ(written(1.7e9, 1.7e9 + 0.0041), "0.000 0.001 0.002 0.003 0.004 |+1.7e9");
    EXPECT_EQ(written(-1e308, 1e308), "-1.0 -0.5 0.0 0.5 1.0 |x1e308");
    EXPECT_EQ(written(-4.3, 4.1, {4}), "-4 -2 0 2 4 |");
    EXPECT_EQ(written(10.1, 10.4, {4, 6, true}), "10.1 10.2 10.3 10.4 |");
    EXPECT_EQ(written(-0.5, 2.5, {10, 14, true}), "0 1 2 |");
}

TEST(Ticks, AnOffsetIsTheRoundNumberThatTheyStraddle) {
    EXPECT_EQ(written(1e6 - 0.011, 1e6 + 0.011, {4}), "-0.01 0.00 0.01 |+1e6");
}

// 2024-03-05, and parts of a day.
constexpr double march_5 = 19787;
constexpr double an_hour = 1.0 / 24;
constexpr double a_second = 1.0 / 86400;

std::string dates(double low, double high, int most = 6) {
    const auto ticks = plot::DateTicks::within(low, high, most);
    if (!ticks) {
        return "none";
    }
    std::string text;
    for (int index = 0; index < ticks->count(); ++index) {
        text += std::string(ticks->label(index)) + "|";
    }
    return text + " " + std::string(ticks->note());
}

TEST(DateTicks, LieOnTheCalendarAndTheNoteHasTheRestOfTheDate) {
    const double noon = march_5 + 0.5;
    EXPECT_EQ(dates(-100'000, 20'000), "1700|1800|1900|2000| ");
    EXPECT_EQ(dates(march_5 - 200, march_5 + 200), "Oct|2024|Apr|Jul| 2023 – 2024");
    EXPECT_EQ(dates(march_5 - 20, march_5 + 10), "Feb 15|Feb 22|Mar 1|Mar 8|Mar 15| 2024");
    EXPECT_EQ(dates(march_5 - 6, march_5 - 3), "Feb 28|Feb 29|Mar 1|Mar 2| 2024");
    EXPECT_EQ(dates(-2, 1), "Dec 30|Dec 31|Jan 1|Jan 2| 1969 – 1970");
    EXPECT_EQ(dates(noon, noon + 20 * an_hour), "12:00|18:00|Mar 6|06:00| 2024-03-05 – 2024-03-06");
    EXPECT_EQ(dates(noon, noon + 70 * a_second),
              "12:00:00|12:00:15|12:00:30|12:00:45|12:01:00| 2024-03-05");
    EXPECT_EQ(dates(noon, noon + 0.9 * a_second),
              "12:00:00|.200|.400|.600|.800| 2024-03-05 12:00:00");
    EXPECT_EQ(dates(noon + 10e-6 * a_second, noon + 30e-6 * a_second, 4),
              ".000010|.000020|.000030| 2024-03-05 12:00:00");
    EXPECT_EQ(dates(0, 1e9), "none");
    EXPECT_EQ(dates(0, 1e-20), "none");
}

TEST(DateTicks, AnySpanHasAFewThatRiseWithinIt) {
    std::mt19937 random(5);
    std::uniform_real_distribution<double> uniform(0, 1);
    for (int trial = 0; trial < 5000; ++trial) {
        const double low = (uniform(random) - 0.5) * 1e5;
        const double span = std::pow(10.0, uniform(random) * 15 - 9);
        const int most = 4 + trial % 8;
        SCOPED_TRACE(testing::Message() << low << " and " << span << " more, at most " << most);
        const auto ticks = plot::DateTicks::within(low, low + span, most);
        ASSERT_TRUE(ticks);
        ASSERT_GE(ticks->count(), 2);
        ASSERT_LE(ticks->count(), most + 1);
        ASSERT_GE(ticks->value(0), low - span / 100);
        ASSERT_LE(ticks->value(ticks->count() - 1), low + span * 1.01);
        for (int index = 1; index < ticks->count(); ++index) {
            ASSERT_GT(ticks->value(index), ticks->value(index - 1));
            ASSERT_NE(std::string(ticks->label(index)), std::string(ticks->label(index - 1)));
        }
    }
}

TEST(DateText, EndsWhereTheStepOrTheDateDoes) {
    const double moment = march_5 + 12.5 * an_hour + 15.25 * a_second;
    EXPECT_EQ(plot::date_text(moment, 3), "2024-03-05");
    EXPECT_EQ(plot::date_text(moment, -an_hour), "2024-03-05 12:30");
    EXPECT_EQ(plot::date_text(moment, 1e-5 * a_second), "2024-03-05 12:30:15.250000");
    EXPECT_EQ(plot::date_text(moment), "2024-03-05 12:30:15.250");
    EXPECT_EQ(plot::date_text(-0.25), "1969-12-31 18:00");
    EXPECT_EQ(plot::date_text(1e20), "1e+20");
    EXPECT_EQ(plot::as_on_axis("19787", AxisScale::date), "2024-03-05");
    EXPECT_EQ(plot::as_on_axis("19787", AxisScale::linear), "19787");
}

/// What the cursor shows in the middle of a figure 100 pixels wide, over a day from March 5.
std::string read_out(Figure& figure) {
    figure.set_scales(AxisScale::date, AxisScale::linear);
    figure.limits(Interval{march_5, march_5 + 1}, Interval{0, 100});
    const Array frame = figure.render();
    const plot::Axes2d& axes = view::FigureAccess::scene(figure).panel(0, 0).axes();
    return axes.describe(core::Queue::of(frame), {50, 49});
}

TEST(DateText, IsWhatTheCursorShows) {
    Figure figure({.size = Size{100, 100}, .bare = true});
    EXPECT_EQ(read_out(figure), "x = 2024-03-05 12:07   y = 50.5");
}

TEST(DateText, IsWhatTheCursorShowsOfTheData) {
    const auto array = [](const std::vector<double>& values) {
        return test::array_of(values, {values.size()}, Device::cpu());
    };
    const Array x = array({march_5 + 0.5});
    const Array y = array({50});
    Figure figure({.size = Size{100, 100}, .bare = true});
    const auto of_the_data = [&] {
        const std::string text = read_out(figure);
        figure.clear();
        return text.substr(text.rfind("   ") + 3);
    };
    figure.line(x, y);
    EXPECT_EQ(of_the_data(), "[0] = (2024-03-05 12:00, 50)");
    figure.scatter(Points{x, y});
    EXPECT_EQ(of_the_data(), "[0] = (2024-03-05 12:00, 50)");
    figure.histogram(x, {.bins = 1});
    EXPECT_EQ(of_the_data(), "1 in [2024-03-05, 2024-03-06]");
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

TEST(Ticks, AConstantHasItsValue) {
    EXPECT_EQ(written(0, 0), "0 |");
    EXPECT_EQ(written(-2.5, -2.5), "-2.5 |");
    EXPECT_EQ(written(M_PI * 1e20, M_PI * 1e20), "3.1416 |x1e20");
}

/// What a reader makes of a label and the note.
long double read(const std::string& label, std::string note) {
    long double value = std::stold(label);
    if (note.starts_with("x")) {
        std::size_t used = 0;
        value *= std::stold(note.substr(1), &used);
        note.erase(0, used + 1);
    }
    return value + (note.empty() ? 0 : std::stold(note));
}

TEST(Ticks, ReadAsTheValuesThatTheyMark) {
    std::mt19937_64 random(1);
    std::uniform_real_distribution<double> unit(-1, 1);
    for (int trial = 0; trial < 20000; ++trial) {
        const double low = unit(random) * std::pow(10, unit(random) * (trial % 2 == 0 ? 8 : 300));
        const double high = low + std::abs(low) * std::pow(10, unit(random) * 8 - 5);
        const int most = 4 + trial % 8;
        const Ticks ticks = Ticks::within(low, high, {most});
        SCOPED_TRACE(testing::Message()
                     << low << " to " << high << ": " << written(low, high, {most}));
        ASSERT_GE(ticks.count, 2);
        ASSERT_LE(ticks.count, most + 1);
        for (int index = 0; index < ticks.count; ++index) {
            const std::string label(ticks.label(index).view());
            ASSERT_LE(label.size(), label.starts_with("-") ? 7 : 6);
            ASSERT_NEAR(ticks.value(index), (low + high) / 2, (high - low) * 0.502);
            ASSERT_NEAR(double(read(label, in_ascii(ticks.note()))), ticks.value(index),
                        (high - low) * 0.005);
        }
    }
}

std::string written(double low, double high, Norm norm, int most = 6) {
    const auto ticks = plot::ScaleTicks::within(low, high, {norm}, {most});
    std::string text;
    for (int index = 0; index < ticks.count(); ++index) {
        text += in_ascii(ticks.label(index)) + " ";
    }
    return text + "|" + in_ascii(ticks.note());
}

TEST(Ticks, OfCountsAreWholeNumbers) {
    const plot::ColorScale scale{
        .has_vmin = true, .has_vmax = true, .is_of_counts = true, .vmin = 1, .vmax = 3};
    const auto ticks = plot::ScaleTicks::of(scale, {});
    ASSERT_EQ(ticks.count(), 3);
    EXPECT_EQ(in_ascii(ticks.label(1)), "2");
}

TEST(Ticks, FollowALogarithmicScale) {
    EXPECT_EQ(written(0.01F, 100, Norm::log), "1e-2 1e-1 1e0 1e1 1e2 |");
    EXPECT_EQ(written(1e-300, 1e300, Norm::log, 4), "1e-200 1e0 1e200 |");
    EXPECT_EQ(written(1e-22, 1e17, Norm::log), "1e-20 1e-10 1e0 1e10 |");
    EXPECT_EQ(written(1.5, 60, Norm::log), "2 5 10 20 50 |");
    EXPECT_EQ(written(1.5e-9, 1.5e-8, Norm::log), "2x1e-9 5x1e-9 1e-8 |");
    EXPECT_EQ(written(100, 130, Norm::log), "100 110 120 130 |");
    EXPECT_EQ(written(-30, 500, Norm::symlog), "-1e1 -1e0 0 1e0 1e1 1e2 |");
}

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
    EXPECT_TRUE(same_picture(decorated(field, {.size = Size{64, 48}, .title = "small"}),
                             decorated(field, {.size = Size{64, 48}, .bare = true})));
}

}  // namespace
}  // namespace lightwell
