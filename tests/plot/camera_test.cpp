#include <cstdint>
#include <vector>

#include <lightwell/view/figure.hpp>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/field.hpp"

namespace lightwell {
namespace {

class CameraFrames : public test::DeviceTest {
protected:
    static Array plane(const std::vector<std::uint8_t>& samples, const Dims& shape) {
        return test::array_of(samples, shape, device());
    }
};
LIGHTWELL_ON_EACH_DEVICE(CameraFrames);

TEST_P(CameraFrames, PlanesShowAtTheirTrueSizeAndUnderTheCursor) {
    // Black and white, and then the red of BT.709's colour bars.
    const Array y = plane({16, 235, 63, 235, 16, 63}, {2, 3});
    const Array uv = plane({128, 128, 102, 240}, {1, 2, 2});
    Figure figure({.bare = true});
    Image image = figure.image(Planes{y, uv}, {.format = FrameFormat::nv12});

    const Color black{0, 0, 0};
    const Color bar{255, 1, 0};
    const test::Picture picture = figure.render();
    EXPECT_EQ(picture.pixels, (test::Colors{black, test::white, bar, test::white, black, bar}));
    EXPECT_EQ(test::probe(figure, 2, 1), "[1, 2] = (255, 1, 0)");

    image.update(plane({235, 235, 235, 235, 128, 128}, {3, 2}));
    EXPECT_EQ(test::probe(figure, 0, 0), "[0, 0] = (255, 255, 255)");
    EXPECT_EQ(test::probe(figure, 0, 2), "");
}

TEST_P(CameraFrames, ASteadyFrameNeitherWaitsNorAllocates) {
    const Array raw = plane(std::vector<std::uint8_t>(1100 * 1000, 7), {1100, 1000});
    Figure figure({.size = Size{64, 48}, .bare = true});
    Image image = figure.image(raw, {.picture_only = true, .format = FrameFormat::bayer_rggb});
    EXPECT_TRUE(test::is_steady(figure, [&] { image.update(raw); }));
    EXPECT_EQ(test::probe(figure, 900, 1000), "[1000, 900] = (7, 7, 7)");
}

TEST(CameraShapes, AreCheckedWithoutAnArray) {
    constexpr ErrorKind invalid = ErrorKind::invalid_argument;
    check_image(DType::uint8, {4, 6, 2}, {.format = FrameFormat::yuyv});
    EXPECT_TRUE(test::fails_with(invalid, "even H and W", [] {
        check_image(DType::uint8, {4, 6}, {.format = FrameFormat::nv12});
    }));
    const Array plane(DType::uint8, {2, 2});
    EXPECT_TRUE(test::fails_with(invalid, "needs a format", [&] {
        Figure().image(Planes{plane, plane}, {});
    }));
}

}  // namespace
}  // namespace lightwell
