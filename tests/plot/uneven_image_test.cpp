#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/field.hpp"

namespace lightwell {
namespace {

class UnevenImages : public test::DeviceTest {};
LIGHTWELL_ON_EACH_DEVICE(UnevenImages);

TEST_P(UnevenImages, TheCursorFindsTheElementBetweenItsEdges) {
    const Array values = test::array_of(std::vector<float>{1, 2, 3, 4, 5, 6}, {2, 3}, device());
    const Array x = test::array_of(std::vector<float>{8, 2, 1, 0}, {4}, device());
    Figure figure({.size = Size{8, 2}, .bare = true});
    Image image = figure.image(values, {.colormap = test::thirds()}, {.x = x});
    const test::Picture picture = figure.render();
    EXPECT_EQ(picture.at(1, 0), test::red);
    EXPECT_EQ(picture.at(0, 0), test::green);
    EXPECT_EQ(picture.at(2, 1), test::green);
    EXPECT_EQ(picture.at(1, 1), test::blue);
    EXPECT_EQ(test::probe(figure, 2.1, 0), "[0, 0] = 1");
    EXPECT_EQ(test::probe(figure, 1.9, 1), "[1, 1] = 5");
    EXPECT_EQ(test::probe(figure, 8.1, 0), "");
    EXPECT_TRUE(test::is_steady(figure, [&] { image.update(values); }));
}

TEST_P(UnevenImages, APictureKeepsTheValuesOfElementsThatFillAPixel) {
    constexpr int side = 600;
    std::vector<float> edges(side + 1);
    for (int index = 0; index <= side; ++index) {
        edges[index] = index < side ? static_cast<float>(index) : 10.0F * side;
    }
    const Array values = test::array_of(std::vector<float>(360000, 7), {side, side}, device());
    const Array both = test::array_of(edges, {side + 1}, device());
    Figure figure({.size = Size{20, 20}, .bare = true});
    figure.image(values, {.picture_only = true}, {both, both});
    (void)figure.render();
    EXPECT_EQ(test::probe(figure, 5000, 5000), "[599, 599] = 7");
    EXPECT_EQ(test::probe(figure, 10.5, 5000), "[599, 10]");
}

}  // namespace
}  // namespace lightwell
