// tests/python/test_board.py has the guesses from shapes, which C++ shares.

#include <limits>

#include <lightwell/lightwell.hpp>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/picture.hpp"

namespace lightwell {
namespace {

class Boards : public test::DeviceTest {
protected:
    static constexpr Size size{400, 300};

    [[nodiscard]] Array ramp(int rows, int columns, int from) const {
        return test::field_of(rows, columns, device(),
                              [=](int row, int column) { return from + row + column; });
    }

    void expect_as_by_hand() {
        EXPECT_TRUE(test::same_picture(board_.figure().render(), by_hand_.render()));
    }

    Board board_{"run", {.where = BoardOptions::Where::nowhere, .size = size}};
    Figure by_hand_{{.size = size, .title = "run"}};
};

TEST_P(Boards, AppendEveryScalarAndTakeArraysWhenTold) {
    for (int step = 0; step < 5; ++step) {
        const Array loss = ramp(1, 1, 9 - step);
        const Array weights = ramp(4, 40, step);
        board_.update({{"loss", loss}, {"weights", weights}}, {.now = step == 4});
    }
    by_hand_.panel(0, 0).set_title("loss");
    Curve curve = by_hand_.curve();
    for (int step = 0; step < 5; ++step) {
        curve.append(9 - step);
    }
    Axes weights = by_hand_.add_panel();
    weights.set_title("weights · step 4");
    weights.image(ramp(4, 40, 4));
    weights.set_aspect(Aspect::free);
    expect_as_by_hand();
    EXPECT_EQ(board_.viewer(), nullptr);
}

TEST_P(Boards, FollowWhatTheyAreTold) {
    board_.add("train", CurveOptions{.smooth = 0.5}, "loss");
    board_.add("test", CurveOptions{}, "loss");
    board_.add("spread", HistogramOptions{.bins = 3});
    board_["loss"].set_grid();
    board_.update({{"train", 2.0}, {"test", 3.0}, {"spread", ramp(3, 3, 0)}});
    board_.update({{"train", 1.0}, {"test", 2.0}}, {.step = 7});

    by_hand_.panel(0, 0).set_title("loss");
    by_hand_.set_grid();
    Curve train = by_hand_.curve({.smooth = 0.5, .labels = {"train"}});
    Curve held_out = by_hand_.curve({.labels = {"test"}});
    train.append(2, 0);
    train.append(1, 7);
    held_out.append(3, 0);
    held_out.append(2, 7);
    Axes spread = by_hand_.add_panel();
    spread.set_title("spread · step 0");
    spread.histogram(ramp(3, 3, 0), {.bins = 3});
    expect_as_by_hand();
}

TEST_P(Boards, NameABadValueAndKeepTheRest) {
    board_.update({{"field", ramp(3, 3, 0)}, {"loss", 1.0}});
    EXPECT_TRUE(
        test::fails_with(ErrorKind::invalid_argument, "'field': it is shown as an array", [&] {
            board_.update({{"field", 2.0}, {"loss", 5.0}}, {.now = true});
        }));
    EXPECT_GE(board_["loss"].limits().second.to, 5);
    EXPECT_TRUE(test::fails_with(ErrorKind::invalid_argument, "already",
                                 [&] { board_.add("loss", CurveOptions{}); }));
    EXPECT_TRUE(test::fails_with(ErrorKind::invalid_argument, "empty", [&] {
        board_.update({{"", 1.0}});
    }));
}

TEST_P(Boards, AreLeftAsTheyWereByABadStepOrFirstValue) {
    board_.update({{"loss", 1.0}});
    EXPECT_TRUE(test::fails_with(ErrorKind::invalid_argument, "a step must be finite", [&] {
        board_.update({{"loss", 9.0}}, {.step = std::numeric_limits<double>::quiet_NaN()});
    }));
    EXPECT_TRUE(test::fails_with(ErrorKind::invalid_argument, "'field': ", [&] {
        board_.update(
            {{"field", ArrayView{.dtype = DType::float32, .shape = {4, 4}}}, {"loss", 2.0}});
    }));
    Curve curve = by_hand_.curve();
    curve.append(1);
    curve.append(2);
    by_hand_.panel(0, 0).set_title("loss");
    expect_as_by_hand();
}

TEST_P(Boards, StartAfreshInAPanelThatIsCleared) {
    board_.update({{"loss", 50.0}, {"field", ramp(3, 3, 0)}});
    board_["loss"].clear();
    board_["field"].clear();
    board_.update({{"loss", 2.0}, {"field", ramp(3, 3, 1)}}, {.now = true});
    board_.update({{"loss", 1.0}});

    by_hand_.panel(0, 0).set_title("loss");
    Curve curve = by_hand_.curve();
    curve.append(2, 1);
    curve.append(1, 2);
    Axes field = by_hand_.add_panel();
    field.set_title("field · step 1");
    field.image(ramp(3, 3, 1));
    expect_as_by_hand();
}

TEST_P(Boards, ShareAPage) {
    const Board one("one");
    Board two("two");
    two.update({{"field", ramp(3, 3, 0)}});
    const auto site_of = [](const Board& board) {
        return board.url().substr(0, board.url().find('?'));
    };
    EXPECT_EQ(site_of(one), site_of(two));
    EXPECT_NE(one.url(), two.url());
    EXPECT_TRUE(two.viewer()->is_open());
}

LIGHTWELL_ON_EACH_DEVICE(Boards);

class CudaBoard : public test::CudaTest {};

TEST_F(CudaBoard, WarnsThatItKeepsOnlyThePictureOfAVastArray) {
    // Its rows overlap, so it is small until it is copied.
    constexpr std::int64_t side = 1 << 17;
    const Array ramp = test::field_of(1, 2 * side, Device::cuda(), [](int, int x) { return x; });
    const test::CapturedWarnings warnings;
    Board board("run", {.where = BoardOptions::Where::nowhere});
    const ArrayView field{ramp.data(), DType::float32, {side, side}, {4, 4}, ramp.stream()};
    // The first picture is planned before its panel's title shows.
    for (int step = 0; step < 2; ++step) {
        board.update({{"field", field}}, {.now = true});
    }
    (void)board.figure().render();
    ASSERT_EQ(warnings.messages().size(), 1);
    EXPECT_NE(warnings.messages().front().find("a sixteenth"), std::string::npos);
}

}  // namespace
}  // namespace lightwell
