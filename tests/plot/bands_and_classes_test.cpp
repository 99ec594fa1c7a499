#include "points_support.hpp"

// Bands, references and classes: their cursors and their costs. Python tests their pictures.

namespace lightwell::test {
namespace {

class BandsAndClasses : public DeviceTest {
protected:
    [[nodiscard]] Array of(const Values& values) const { return column(values, device()); }
};
LIGHTWELL_ON_EACH_DEVICE(BandsAndClasses);

TEST_P(BandsAndClasses, TheCursorNamesAClass) {
    Figure figure = sheet({90, 20});
    figure.scatter({.x = of({10, 30, 50, 70}), .y = of({5, 5, 5, 5}), .values = of({1, -1, 2, 3})},
                   {.classes = {"cat", "dog", ""}});
    (void)figure.render();
    EXPECT_EQ(probe(figure, 10, 5), "[0] = (10, 5): 1 (dog)");
    EXPECT_EQ(probe(figure, 30, 5), "[1] = (30, 5): -1 (no class)");
    EXPECT_EQ(probe(figure, 50, 5), "[2] = (50, 5): 2");
    EXPECT_EQ(probe(figure, 70, 5), "[3] = (70, 5): 3 (no class)");
}

TEST_P(BandsAndClasses, TheCursorShowsASampleOfABandNearEitherEdge) {
    Figure figure = sheet({60, 60});
    Band band = figure.band(of({10, 30, 50}), of({5, 6.5, 5}), of({50, 40, nan}));
    (void)figure.render();
    EXPECT_EQ(probe(figure, 31, 8), "[1] = (30, 6.5 to 40)");
    EXPECT_EQ(probe(figure, 9, 48), "[0] = (10, 5 to 50)");
    EXPECT_EQ(probe(figure, 50, 5), "");
    band.update(of({1, 2}), of({20, 30}));
    (void)figure.render();
    EXPECT_EQ(probe(figure, 1, 30), "[1] = 2 to 30");
}

TEST(References, TheCursorShowsALineButLooksThroughASpan) {
    const auto text_at = [](double x, double y, const auto& add) {
        Figure figure = sheet({60, 60});
        add(figure);
        (void)figure.render();
        return probe(figure, x, y);
    };
    const auto target = [](Figure& figure) { figure.hline(40.25, {.label = "Target"}); };
    EXPECT_EQ(text_at(10, 40, target), "Target at 40.25");
    EXPECT_EQ(text_at(40, 30, target), "");
    EXPECT_EQ(text_at(50, 10, [](Figure& figure) { figure.vline(1).update(50); }), "line at 50");
    EXPECT_EQ(text_at(10, 10, [](Figure& figure) { figure.vspan(10, 20); }), "");
}

TEST_P(BandsAndClasses, AnUpdateOfABandOrALineIsSteady) {
    const Array x = of({10, 30, 50});
    Figure figure = sheet({60, 60});
    Band band = figure.band(x, x, x);
    ReferenceLine line = figure.hline(5);
    EXPECT_TRUE(is_steady(figure, [&] {
        band.update(x, x, x);
        line.update(6);
    }));
}

}  // namespace
}  // namespace lightwell::test
