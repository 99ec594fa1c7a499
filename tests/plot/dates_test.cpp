#include <cmath>
#include <random>
#include <string>

#include <lightwell/view/figure.hpp>

#include "plot/decor/date_ticks.hpp"
#include "support/devices.hpp"
#include "support/field.hpp"
#include "view/figure/figure_state.hpp"

namespace lightwell {
namespace {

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

}  // namespace
}  // namespace lightwell
