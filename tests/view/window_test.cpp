// Real windows, on an X display with no window manager, driven by injected input.

#include <dlfcn.h>

#include <chrono>
#include <thread>

#include <lightwell/lightwell.hpp>

#include "core/memory.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "view/figure_state.hpp"
#include "view/screen.hpp"

namespace lightwell {
namespace {

using namespace std::chrono_literals;
using test::fails_with;
using test::Picture;
using test::uneven_field;
namespace screen = test::screen;

/// Input and pictures travel through the X server, so each takes a moment to arrive.
template <class Check>
testing::AssertionResult eventually(const Check& check) {
    const auto deadline = std::chrono::steady_clock::now() + 10s;
    testing::AssertionResult result(check());
    for (; !result && std::chrono::steady_clock::now() < deadline;
         result = testing::AssertionResult(check())) {
        std::this_thread::sleep_for(5ms);
    }
    return result;
}

class Windows : public test::DeviceTest {
protected:
    void open(const FigureOptions& options) {
        figure_ = Figure(options);
        figure_.set_title("under test");
        field_ = uneven_field(300, 400, device());
        image_ = figure_.image(*field_);
        window_.emplace(figure_, WindowOptions{.vsync = false});
        window_->present();
        ASSERT_TRUE(eventually([&] { return !(id_ = screen::find_window("under test")).empty(); }));
        screen::xdotool("windowmove " + id_ + " 0 0 windowfocus " + id_);
    }

    [[nodiscard]] Picture expected(Size size, std::optional<Interval> x = {},
                                   std::optional<Interval> y = {}) const {
        Figure reference({.size = size, .bare = true});
        reference.image(*field_);
        reference.limits(x, y);
        return reference.render();
    }

    testing::AssertionResult comes_to_show(const Picture& picture) {
        return eventually([&] {
            window_->present();
            return same_picture(screen::capture(id_), picture);
        });
    }

    Figure figure_;
    std::optional<Array> field_;
    std::optional<Image> image_;
    std::optional<Window> window_;
    std::string id_;
};
LIGHTWELL_ON_EACH_DEVICE(Windows);

TEST_P(Windows, ShowTheFrameThatTheFigureRenders) {
    open({.size = Size{501, 377}});
    EXPECT_TRUE(comes_to_show(figure_.render()));
    image_->update(uneven_field(1001, 900, device()));
    window_->set_vsync(true);
    EXPECT_TRUE(comes_to_show(figure_.render()));
    if (on_cuda() && window_->route() == Route::staged) {
        test::skip_for_lack_of_gpu("this display's OpenGL is not on the GPU");
    }
}

TEST_P(Windows, FollowResizeZoomPanAndReset) {
    open({.bare = true});
    EXPECT_TRUE(comes_to_show(expected({400, 300})));
    screen::xdotool("windowsize " + id_ + " 800 150");
    const Size size{800, 150};
    EXPECT_TRUE(comes_to_show(expected(size)));
    EXPECT_EQ(window_->size(), size);

    // Four steps double the size, about the cursor: a quarter across and two thirds down.
    screen::xdotool("mousemove 200 100 click --repeat 4 --delay 1 4");
    EXPECT_TRUE(comes_to_show(expected(size, Interval{49.5, 249.5}, Interval{249.5, 99.5})));
    screen::xdotool("mousedown 1 mousemove 160 110 mousemove 120 130 mouseup 1 mousemove 500 20");
    EXPECT_TRUE(comes_to_show(expected(size, Interval{69.5, 269.5}, Interval{219.5, 69.5})));
    screen::xdotool("key r");
    EXPECT_TRUE(comes_to_show(expected(size)));

    screen::xdotool("key Escape");
    EXPECT_TRUE(eventually([&] { return window_->present(), !window_->is_open(); }));
    EXPECT_TRUE(eventually([] { return screen::find_window("under test").empty(); }));
}

TEST_P(Windows, WaitRedrawsForInputAndIsOtherwiseIdle) {
    open({.bare = true});
    const Picture resized = expected({200, 150});
    std::uint64_t frames_while_idle = 0;
    std::jthread user([&] {
        screen::xdotool("windowsize " + id_ + " 200 150");
        EXPECT_TRUE(eventually([&] { return same_picture(screen::capture(id_), resized); }));
        std::this_thread::sleep_for(200ms);
        const Counters before = counters();
        std::this_thread::sleep_for(200ms);
        frames_while_idle = (counters() - before).handoffs;
        EXPECT_TRUE(fails_with(ErrorKind::misuse, "one thread", [] { (void)Window(Figure()); }));
        screen::xdotool("key q");
    });
    window_->wait();
    user.join();
    EXPECT_EQ(frames_while_idle, 0);
    EXPECT_FALSE(window_->is_open());
}

TEST_P(Windows, ShowPixelsThatTheUserWritesIntoTheNextFrame) {
    open({.size = Size{333, 201}, .bare = true});
    for (const char* colormap : {"jet", "gray", "turbo", "magma"}) {
        image_->set_colormap(colormap);
        const Array pixels = figure_.render();
        image_->set_colormap("viridis");
        {
            const Mapping frame = window_->next_frame(pixels.stream());
            ASSERT_EQ(frame.size(), pixels.size_in_bytes());
            core::copy(core::Queue::on(device()), frame.data(), pixels.data(), frame.size());
        }
        EXPECT_TRUE(comes_to_show(pixels));
    }
    window_->close();
    EXPECT_TRUE(fails_with(ErrorKind::misuse, "closed", [&] { (void)window_->next_frame({}); }));
}

TEST_P(Windows, LeaveTheUsersContextAndGlfwAlone) {
    const auto users = gl::Context::headless(device());
    const gl::CurrentScope scope(users);
    open({.bare = true});
    EXPECT_TRUE(comes_to_show(expected({400, 300})));
    EXPECT_TRUE(users.is_current());

    // The program's own GLFW has not been started, and stopping it does not reach our window.
    void* glfw = dlopen("libglfw.so.3", RTLD_NOW);
    ASSERT_NE(glfw, nullptr);
    EXPECT_EQ(reinterpret_cast<void* (*)()>(dlsym(glfw, "glfwGetPrimaryMonitor"))(), nullptr);
    reinterpret_cast<void (*)()>(dlsym(glfw, "glfwTerminate"))();
    EXPECT_TRUE(comes_to_show(expected({400, 300})));
    window_.reset();
    EXPECT_TRUE(users.is_current());
}

TEST_P(Windows, DrawEveryPixelOfAHiDpiScreen) {
    // GLFW reads the screen's density when it starts, so this needs a process of its own.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto in_a_new_process = [&] {
        open({.size = Size{320, 240}});
        const Array frame(DType::uint8, {480, 640, 4}, device());
        view::FigureAccess::scene(figure_).draw(
            core::Queue::on(device()), {static_cast<plot::Pixel*>(frame.data()), 640, 640, 480},
            {.scale = 2});
        const testing::AssertionResult result = comes_to_show(frame);
        std::cerr << result.message();
        // With the window still open, which must do no harm.
        std::exit(result ? 0 : 1);
    };
    screen::set_dots_per_inch(192);
    EXPECT_EXIT(in_a_new_process(), testing::ExitedWithCode(0), "");
    screen::set_dots_per_inch(0);
}

}  // namespace
}  // namespace lightwell
