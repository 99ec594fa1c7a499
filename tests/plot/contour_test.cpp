#include "support/devices.hpp"
#include "support/field.hpp"

namespace lightwell {
namespace {

using Contours = test::DeviceTest;
LIGHTWELL_ON_EACH_DEVICE(Contours);

TEST_P(Contours, FollowTheirLevelsAndCostNoWait) {
    const Array ramp = test::field_of(4, 4, device(), [](int, int x) { return x; });
    Figure figure({.size = Size{40, 40}, .bare = true});
    Contour contour = figure.contour(ramp, {.levels = 2, .width = 2, .color = test::red});
    EXPECT_EQ(contour.levels(), (std::vector{1.0, 2.0}));
    EXPECT_EQ(test::Picture(figure.render()).at(15, 20), test::red);
    EXPECT_TRUE(test::is_steady(figure, [&] { contour.update(ramp); }));

    contour.set_levels(std::vector{1.5});
    EXPECT_THROW(contour.set_levels(0), Error);
    const test::Picture picture = figure.render();
    for (int x = 0; x < 40; ++x) {
        EXPECT_EQ(picture.at(x, 20), x == 19 || x == 20 ? test::red : test::clear) << x;
    }
    EXPECT_TRUE(test::is_steady(figure, [&] { contour.update(ramp); }));
}

TEST_P(Contours, TheCursorShowsAnElementWhereOneIsKept) {
    const Array field = test::field_of(600, 600, device(), [](int y, int x) { return y - 2 * x; });
    for (const bool picture_only : {false, true}) {
        Figure figure({.size = Size{40, 40}, .bare = true});
        Contour contour = figure.contour(field, {.picture_only = picture_only});
        (void)figure.render();
        EXPECT_EQ(test::probe(figure, 103, 207), picture_only ? "" : "[207, 103] = 1");
        figure.limits(Interval{100, 110}, Interval{210, 200});
        contour.update(field);
        (void)figure.render();
        EXPECT_EQ(test::probe(figure, 103, 207), "[207, 103] = 1");
        EXPECT_EQ(test::probe(figure, -1, 207), "");
    }
}

}  // namespace
}  // namespace lightwell
