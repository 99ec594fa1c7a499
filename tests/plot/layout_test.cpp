// Where panels go, and how linked ones move. The Python tests look at the pictures.

#include <set>
#include <string>
#include <vector>

#include <lightwell/view/figure.hpp>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/field.hpp"
#include "view/figure/figure_state.hpp"
#include "view/frame/host_frame.hpp"

namespace lightwell {
namespace {

plot::Space& space_at(const Figure& figure, int row, int column) {
    return view::FigureAccess::scene(figure).panel(row, column).space();
}

Array two_values(double first, double second) {
    return test::array_of<double>({first, second}, {2}, Device::cpu());
}

TEST(Layout, MarginsHoldStillAsLabelsChange) {
    Figure figure({.size = Size{400, 300}});
    Line line = figure.line(two_values(0, 1));
    view::FrameSource live(figure, view::FrameSource::Pause::ignored,
                           view::FrameSource::Streams::users);
    view::HostFrame pixels;
    const auto lefts_for = [&](std::initializer_list<double> lows) {
        std::set<int> lefts;
        for (const double low : lows) {
            line.update(two_values(low, low / 8));
            live.next_frame().draw({400, 300}, {}, pixels);
            lefts.insert(space_at(figure, 0, 0).area().x);
        }
        return lefts;
    };
    const std::set<int> usual = lefts_for({5, -0.9, 700, 0.3, -40});
    ASSERT_EQ(usual.size(), 1);
    const std::set<int> grown = lefts_for({-800000, 5, -0.004, 700, -800000});
    ASSERT_EQ(grown.size(), 1);
    EXPECT_GT(*grown.begin(), *usual.begin());

    // A picture that stands alone neither takes those margins, nor makes the live ones forget.
    line.update(two_values(5, 1));
    (void)figure.render();
    EXPECT_EQ(space_at(figure, 0, 0).area().x, *usual.begin());
    EXPECT_EQ(lefts_for({5}), grown);
}

TEST(Layout, RowsAndColumnsLineUpWhateverTheirLabels) {
    Figure figure({.size = Size{700, 500}, .rows = 2, .columns = 2});
    figure.panel(0, 0).line(two_values(0, 1));
    figure.panel(1, 0).line(two_values(-900000, 1));
    figure.panel(0, 1).line(two_values(1.7e9, 1.7e9 + 1), two_values(0, 1));
    figure.panel(1, 1).set_y_ticks({0.5}, {"a long name"});
    (void)figure.render();
    for (int index = 0; index < 2; ++index) {
        const plot::Rect upper = space_at(figure, 0, index).area();
        const plot::Rect lower = space_at(figure, 1, index).area();
        EXPECT_EQ(std::pair(upper.x, upper.width), std::pair(lower.x, lower.width));
        const plot::Rect left = space_at(figure, index, 0).area();
        const plot::Rect right = space_at(figure, index, 1).area();
        EXPECT_EQ(std::pair(left.y, left.height), std::pair(right.y, right.height));
    }
}

TEST(Layout, EveryPartStaysInTheFrameAtAnySize) {
    const Array field = test::uneven_field(7, 9, Device::cpu());
    for (const double scale : {0.25, 1.0, 3.0}) {
        Figure figure({.title = "All", .rows = 2, .columns = 2, .scale = scale});
        for (int index = 0; index < 4; ++index) {
            Axes panel = figure.panel(index / 2, index % 2);
            panel.image(field);
            panel.set_title("One");
            panel.set_color_bar_label("value");
            panel.set_color_bar(index < 2 ? ColorBarMode::own : ColorBarMode::shared);
        }
        for (const int width : {1, 3, 20, 70, 150, 330}) {
            for (const int height : {1, 3, 20, 70, 150, 330}) {
                figure.render(Array(DType::uint8, {height, width, 4}, Device::cpu()).view());
                const plot::Rect frame{0, 0, width, height};
                for (plot::Panel& panel : view::FigureAccess::scene(figure).panels()) {
                    for (const plot::Rect& part :
                         {panel.space().area(), panel.space().color_bar_area()}) {
                        EXPECT_TRUE(part.empty() || part.intersection(frame) == part)
                            << width << "x" << height << " at scale " << scale;
                    }
                }
            }
        }
    }
}

TEST(Layout, LinkedPanelsPanZoomAndResetTogether) {
    Figure figure({.size = Size{400, 400}, .rows = 2, .share = WhichAxes::x});
    const Axes upper = figure.panel(0, 0);
    Axes lower = figure.panel(1, 0);
    figure.line(two_values(0, 1));
    Line line = lower.line(two_values(0, 10));
    (void)figure.render();
    const auto home = upper.limits();
    plot::Space& moved = space_at(figure, 0, 0);
    const plot::Point at{200, 100};
    for (const plot::Gesture& gesture :
         {plot::Gesture(plot::Scroll{at, 4}), plot::Gesture(plot::Drag{false, at, at, {230, 120}}),
          plot::Gesture(plot::Drag{true, at, at, {260, 150}, true})}) {
        moved.navigate(moved.area(), gesture);
        EXPECT_NE(upper.limits().first, home.first);
        EXPECT_EQ(lower.limits().first, upper.limits().first);
        EXPECT_TRUE(space_at(figure, 1, 0).is_moved());
        line.update(two_values(0, 20));
        EXPECT_EQ(lower.limits().second, (Interval{-1, 21})) << "its own axis follows its data";

        space_at(figure, 1, 0).navigate({}, plot::ResetView{});
        EXPECT_EQ(upper.limits(), home);
        EXPECT_FALSE(moved.is_moved());
    }
}

TEST(Layout, SettingOneAxisLeavesTheOtherAsItIs) {
    Figure figure;
    figure.line(two_values(10, 20));
    figure.limits(Interval{3, 4}, std::nullopt);
    figure.set_limits({}, Ends{.from = 0});
    EXPECT_EQ(figure.limits(), std::pair(Interval{3, 4}, Interval{0, 21}));
}

TEST(Layout, GivenTicksShowTheDigitsThatTellThemApart) {
    const auto first_label = [](const std::vector<double>& at) {
        return plot::GivenTicks(at, {}).label(0, AxisScale::linear);
    };
    EXPECT_EQ(first_label({1, 1.0 / 3}), "0.333333");
    EXPECT_EQ(first_label({double{0.1F}}), "0.1");
    EXPECT_EQ(first_label({-12345678, 0}), "−12345678");
    EXPECT_EQ(first_label({1.7e9 + 0.25, 1.7e9 + 0.5}), "1700000000.25");
    EXPECT_EQ(first_label({0, 0}), "0");
}

TEST(Layout, AddedPanelsFillAGridThatIsAboutSquare) {
    Figure figure({.rows = 4});
    Axes added = figure.add_panel();
    EXPECT_EQ(figure.panel_grid(), (PanelGrid{2, 3, 5}));
    added.limits(Interval{5, 6}, Interval{7, 8});
    EXPECT_EQ(figure.panel(1, 1).limits(), added.limits());
    EXPECT_TRUE(
        test::fails_with(ErrorKind::invalid_argument, "blank", [&] { (void)figure.panel(1, 2); }));
}

}  // namespace
}  // namespace lightwell
