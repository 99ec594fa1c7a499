#include <cmath>
#include <vector>

#include <lightwell/lightwell.hpp>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/picture.hpp"

namespace lightwell {
namespace {

TEST(Controls, CopiesShareAValueThatOutlivesTheFigure) {
    Slider slider = Figure().slider("count", 0, 9, 3, {.whole = true});
    const Slider copy = slider;
    slider.set_value(4);
    EXPECT_TRUE(test::fails_with(ErrorKind::invalid_argument, "whole numbers from 0 to 9, not 4.5",
                                 [&] { slider.set_value(4.5); }));
    EXPECT_EQ(copy.value(), 4);

    Figure figure;
    Choice choice = figure.choice("solver", {"euler", "rk4"}, "rk4");
    EXPECT_EQ(choice.index(), 1);
    choice.set_value("euler");
    EXPECT_EQ(choice.value(), "euler");
    EXPECT_TRUE(figure.toggle("on", true).value());
    EXPECT_FALSE(figure.button("go").pressed());
    EXPECT_TRUE(test::fails_with(ErrorKind::invalid_argument, "needs whole ends",
                                 [&] { figure.slider("x", 0, 1.5, 1, {.whole = true}); }));
}

class Slicing : public test::DeviceTest {
protected:
    /// Of shape (3, 5, 7), in which each slice is another.
    [[nodiscard]] static Array volume(double phase) {
        std::vector<float> values(105);
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] = static_cast<float>(std::sin(phase + 0.1 * double(index * index)));
        }
        return test::array_of(values, {3, 5, 7}, device());
    }

    [[nodiscard]] static ArrayView slice(const Array& array, int index) {
        return {static_cast<const float*>(array.data()) + 35 * index,
                DType::float32,
                {5, 7},
                {},
                array.stream()};
    }
};
LIGHTWELL_ON_EACH_DEVICE(Slicing);

TEST_P(Slicing, LayersShareSlidersAndAPlainArrayIsTheSameInEverySlice) {
    const Array u = volume(0);
    const Array v = volume(1);
    Figure figure({.size = Size{300, 200}});
    const Slices slices(figure, {"time"});
    Image image = figure.image(slices.of(u));
    figure.arrows(slices.of(u), slices.of(v));
    figure.line(slice(v, 0), slices.of(u));
    slices.slider(0).set_value(2);
    image.update(slices.of(v));

    Figure twin({.size = Size{300, 200}});
    twin.image(slice(v, 2));
    twin.arrows(slice(u, 2), slice(v, 2));
    twin.line(slice(v, 0), slice(u, 2));
    EXPECT_TRUE(test::same_picture(figure.render(), twin.render()));
}

TEST_P(Slicing, WhatIsRefusedChangesNothing) {
    const Array array = volume(0);
    const auto refuses = [](const char* words, const auto& action) {
        return test::fails_with(ErrorKind::invalid_argument, words, action);
    };
    Figure figure;
    const Slices slices(figure, {"time"});
    Image image = figure.image(slices.of(array));
    Image plain = figure.image(slice(array, 0));
    slices.slider(0).set_value(2);
    EXPECT_TRUE(refuses("and no others", [&] { plain.update(slices.of(array)); }));
    EXPECT_TRUE(refuses("2 dimensions", [&] {
        image.update(slices.of({array.data(), DType::float32, {2, 9}, {}, array.stream()}));
    }));
    EXPECT_TRUE(refuses("already", [&] { (void)Slices(figure, {"depth", "time"}); }));
    EXPECT_TRUE(refuses("1 to 6 axes", [&] { (void)Slices(figure, {}); }));
    EXPECT_TRUE(refuses("none for 1", [&] { (void)slices.slider(1); }));
    EXPECT_EQ(slices.slider(0).value(), 2);
    EXPECT_FALSE(figure.toggle("depth").value());
}

}  // namespace
}  // namespace lightwell
