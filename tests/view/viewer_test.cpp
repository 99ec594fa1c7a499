#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include <lightwell/lightwell.hpp>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/picture.hpp"
#include "view/figure/figure_state.hpp"
#include "view/frame/pacing.hpp"

namespace lightwell {
namespace {

using namespace std::chrono_literals;
using test::Picture;

class Viewers : public test::DeviceTest {
protected:
    static Array flat(int level) {
        return test::array_of(std::vector(300 * 400 * 3, std::uint8_t(level)), {300, 400, 3},
                              device());
    }

    Figure figure_{{.size = Size{40, 30}, .bare = true}};
};
LIGHTWELL_ON_EACH_DEVICE(Viewers);

TEST_P(Viewers, NeverShowATornOrOlderFrameAndAlwaysTheLast) {
    Image image = figure_.image(flat(0));
    const Viewer viewer(figure_, {.headless = true});
    std::jthread producer([&] {
        for (int level = 1; level <= 250; ++level) {
            image.update(flat(level));
            std::this_thread::sleep_for(300us);
        }
    });
    for (int shown = 0, looks = 0; shown < 250; ++looks) {
        const Picture picture = looks % 2 == 0 ? viewer.read() : figure_.render();
        ASSERT_EQ(picture.count(picture.at(0, 0)), 40 * 30);
        ASSERT_GE(picture.at(0, 0).red, shown);
        ASSERT_LT(looks, 100000);
        shown = picture.at(0, 0).red;
    }
}

TEST_P(Viewers, DrawForAChangeAndAreOtherwiseIdle) {
    Image image = figure_.image(flat(1));
    Viewer viewer(figure_, {.headless = true});
    std::this_thread::sleep_for(60ms);
    EXPECT_EQ(viewer.frames(), 1);
    EXPECT_TRUE(viewer.due());

    const Array next = flat(2);
    const auto before = std::chrono::steady_clock::now();
    image.update(next);
    const bool due = viewer.due();
    EXPECT_TRUE(!due || std::chrono::steady_clock::now() - before > 8ms);
    for (int waits = 0; viewer.frames() < 2 && waits < 10000; ++waits) {
        std::this_thread::sleep_for(1ms);
    }
    EXPECT_EQ(Picture(viewer.read()).at(0, 0), (Color{2, 2, 2}));
    EXPECT_EQ(viewer.frames(), 2);

    viewer.close();
    EXPECT_TRUE(viewer.wait());
    EXPECT_FALSE(viewer.due());
    image.update(flat(3));
    EXPECT_EQ(Picture(figure_.render()).at(0, 0), (Color{3, 3, 3}));
}

TEST(UpdateTicks, AskALoopSixtyTimesASecondWhateverItsStep) {
    using Clock = std::chrono::steady_clock;
    for (const auto step : {50us, 1000us, 3700us, 7000us, 10000us, 15000us}) {
        const Clock::time_point start(1h);
        Clock::time_point last;
        int updates = 0;
        for (Clock::time_point now = start; now < start + 10s; now += step) {
            if (view::is_update_due(now, last, Clock::duration(1s) / 60)) {
                ASSERT_GT(now - last, 8ms);
                last = now;
                ++updates;
            }
        }
        EXPECT_GE(updates, 600) << step.count();
        EXPECT_LE(updates, 615) << step.count();
    }
}

// Neither bound depends on how much of the processor the loop gets.
TEST_P(Viewers, AskAHotLoopOnceInEachFrame) {
    using Clock = std::chrono::steady_clock;
    const Array data = flat(1);
    Image image = figure_.image(data);
    const Viewer viewer(figure_, {.headless = true, .budget = 1});
    const Clock::time_point start = Clock::now();
    Clock::time_point updated = start;
    constexpr int updates = 16;
    for (int count = 0; count < updates; std::this_thread::sleep_for(200us)) {
        const Clock::time_point asked = Clock::now();
        if (viewer.due()) {
            image.update(data);
            updated = Clock::now();
            ++count;
        } else {
            ASSERT_LT(asked - updated, 17ms);
        }
    }
    EXPECT_GT(updated - start, (updates - 2) * 16ms);
}

TEST_P(Viewers, WordsWaitForTheDataThatTheyDescribe) {
    const auto picture_of = [](int step) {
        Figure figure({.size = Size{40, 30}, .bare = true});
        figure.image(flat(step));
        figure.text(std::to_string(step));
        return Picture(figure.render());
    };
    Image image = figure_.image(flat(1));
    Text text = figure_.text("1");
    const Viewer viewer(figure_, {.headless = true});
    view::FigureAccess::scene(figure_).sync()->is_paused = true;
    image.update(flat(2));
    text.update("2");
    (void)figure_.limits();
    (void)figure_.size();
    EXPECT_TRUE(same_picture(viewer.read(), picture_of(1)));
    view::FigureAccess::scene(figure_).sync()->is_paused = false;
    EXPECT_TRUE(same_picture(viewer.read(), picture_of(2)));
}

TEST_P(Viewers, OpenThoughABorrowedArrayMovesDuringTheirFirstFrame) {
    const std::array places{flat(70), flat(70)};
    // The tracker is asked before and after each read, so this moves it between the two.
    std::atomic<int> looks_before_move = 1 << 30;
    const BorrowTracker tracker(
        [&](const void*) { return places.at(--looks_before_move >= 0 ? 0 : 1).data(); });
    figure_.image(places[0], {.copy = false});
    for (int looks = 1; looks <= 3; ++looks) {
        looks_before_move = looks;
        const Viewer viewer(figure_, {.headless = true});
        EXPECT_EQ(Picture(viewer.read()).at(0, 0).red, 70);
        EXPECT_TRUE(viewer.is_open());
    }
}

TEST_P(Viewers, AFailureToStartIsThrownToTheCaller) {
    const Figure too_wide({.size = Size{65535, 1}, .bare = true});
    EXPECT_TRUE(test::fails_with(ErrorKind::too_large, "65535x1",
                                 [&] { (void)Viewer(too_wide, {.headless = true}); }));
}

TEST_P(Viewers, AProcessMayForkAndExitWhileOneIsBusy) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto fork_and_exit = [&] {
        Image image = figure_.image(flat(1));
        Viewer viewer(figure_, {.vsync = false, .headless = true});
        if (fork() == 0) {
            viewer.close();
            const bool is_refused = test::fails_with(ErrorKind::misuse, "only the parent",
                                                     [&] { figure_.set_title("child"); });
            _exit(is_refused && !viewer.is_open() ? 0 : 1);
        }
        int status = 1;
        ::wait(&status);
        image.update(flat(2));
        std::exit(status == 0 && viewer.is_open() ? 0 : 1);
    };
    EXPECT_EXIT(fork_and_exit(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace lightwell
