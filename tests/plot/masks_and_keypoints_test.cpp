#include "points_support.hpp"

// Masks, keypoints and segments: their cursors and their costs. Python tests their pictures.

namespace lightwell::test {
namespace {

class MasksAndKeypoints : public DeviceTest {
protected:
    [[nodiscard]] Array of(const std::vector<float>& values, const Dims& shape) const {
        return array_of(values, shape, device());
    }
};
LIGHTWELL_ON_EACH_DEVICE(MasksAndKeypoints);

TEST_P(MasksAndKeypoints, TheCursorNamesTheClassOfAMask) {
    Figure figure({.size = Size{80, 20}, .bare = true});
    Masks masks = figure.masks(of({0, 1, 2, 3e9}, {1, 4}), {.names = {"sky", "cat"}});
    figure.image(of(std::vector<float>(16), {2, 8}));
    const auto texts = [&] {
        (void)figure.render();
        return std::vector{probe(figure, 0, 0), probe(figure, 2, 1), probe(figure, 5, 0),
                           probe(figure, 7, 0), probe(figure, 9, 0)};
    };
    using Texts = std::vector<std::string>;
    EXPECT_EQ(texts(), (Texts{"", "class 1 (cat)", "class 2", "class 1073741824 or above", ""}));
    const Array stack = of({1, 0.9F, 0, 0, 0, 0.8F, 1, 0}, {2, 1, 4});
    masks.update(stack);
    EXPECT_EQ(texts(), (Texts{"mask 0 (sky)", "mask 0 (sky)", "mask 1 (cat)", "", ""}));
    masks.update(stack, of({1, 7}, {2}));
    EXPECT_EQ(texts(),
              (Texts{"mask 0: class 1 (cat)", "mask 0: class 1 (cat)", "mask 1: class 7", "", ""}));
}

TEST_P(MasksAndKeypoints, TheCursorShowsTheNearestKeypointOrSegment) {
    Figure figure = sheet({100, 40});
    figure.keypoints(of({10, 10, 60, 10, 80, 30, 14, 10}, {2, 2, 2}), of({1, 0.75, 0, 1}, {2, 2}),
                     {.edges = {{0, 1}}, .names = {"nose"}});
    (void)figure.render();
    EXPECT_EQ(probe(figure, 10, 12), "[0, 0] = (10, 10), nose, score 1");
    EXPECT_EQ(probe(figure, 13, 12), "[1, 1] = (14, 10), score 1");
    EXPECT_EQ(probe(figure, 35, 10), "");
    EXPECT_EQ(probe(figure, 80, 30), "");

    figure.clear();
    figure.segments(of({0, 5, 90, 5, 0, 10, 90, 12}, {2, 4}));
    (void)figure.render();
    EXPECT_EQ(probe(figure, 45, 10), "[1] = (0, 10) to (90, 12)");
    EXPECT_EQ(probe(figure, 45, 30), "");
}

TEST_P(MasksAndKeypoints, TheCursorFindsOnlyTheKeypointsWithinAnImage) {
    Figure figure = sheet({100, 40}, Interval{-30, 70}, Interval{30, -10});
    figure.keypoints(of({10, 5, 60, 5}, {2, 2}));
    figure.image(of(std::vector<float>(800), {20, 40}));
    (void)figure.render();
    EXPECT_EQ(probe(figure, 10, 5), "[0, 0] = (10, 5)");
    EXPECT_EQ(probe(figure, 60, 5), "");
}

TEST_P(MasksAndKeypoints, OverAnImageTheyNeitherWaitNorAllocate) {
    const Array stack = of(std::vector<float>(96, 1), {3, 4, 8});
    const Array classes = of({2, 0, 1}, {3});
    const Array xy = of({1, 1, 5, 3, 90, -7}, {1, 3, 2});
    Figure figure({.size = Size{160, 120}});
    figure.image(of(std::vector<float>(32), {4, 8}), {.vmin = 0, .vmax = 1});
    Masks masks = figure.masks(stack, classes, {.outline = true});
    Keypoints keypoints = figure.keypoints(xy, {.edges = {{0, 1}, {1, 2}}});
    EXPECT_TRUE(is_steady(figure, [&] {
        masks.update(stack, classes);
        keypoints.update(xy);
    }));
}

}  // namespace
}  // namespace lightwell::test
