#include "support/devices.hpp"
#include "support/field.hpp"

namespace lightwell {
namespace {

class StreamlinePlots : public test::DeviceTest {};
LIGHTWELL_ON_EACH_DEVICE(StreamlinePlots);

TEST_P(StreamlinePlots, FollowAnUpdateAndGiveTheCursorTheVector) {
    const Array zeros = test::array_of(std::vector<float>{0, 0}, {1, 2}, device());
    const Array speeds = test::array_of(std::vector<float>{2, 5}, {1, 2}, device());
    Figure figure({.size = Size{82, 41}, .bare = true});
    Streamlines lines =
        figure.streamlines(speeds, zeros, {.spacing = 10, .width = 1, .head_size = 0});
    const test::Picture level = figure.render();
    for (int row = 5; row < 36; ++row) {
        EXPECT_EQ(level.at(3, row).alpha, row % 10 == 0 ? 255 : 0) << row;
    }
    EXPECT_EQ(test::probe(figure, 1, 0), "[0, 1] = (5, 0)");

    lines.update(zeros, speeds);
    const test::Picture upright = figure.render();
    for (int column = 5; column < 77; ++column) {
        EXPECT_EQ(upright.at(column, 3).alpha, column % 10 < 2 ? 128 : 0) << column;
    }
}

}  // namespace
}  // namespace lightwell
