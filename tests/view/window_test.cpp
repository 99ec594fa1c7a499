// Real windows, on an X display with no window manager, driven by injected input.

#include <dlfcn.h>

#include <chrono>
#include <filesystem>
#include <thread>

#include <lightwell/lightwell.hpp>

#include "core/memory.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"
#include "view/figure/figure_state.hpp"
#include "view/screen.hpp"

namespace lightwell {
namespace {

using namespace std::chrono_literals;
using test::eventually;
using test::fails_with;
using test::Picture;
using test::uneven_field;
namespace screen = test::screen;

class Windows : public test::DeviceTest {
protected:
    void open(const FigureOptions& options, const ImageOptions& image = {}) {
        figure_ = Figure(options);
        figure_.set_title("under test");
        field_ = uneven_field(300, 400, device());
        image_ = figure_.image(*field_, image);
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

TEST_P(Windows, ZoomToABoxChangeColoursAndSaveAScreenshot) {
    open({.bare = true});
    screen::xdotool("mousemove 100 60 mousedown 3 mousemove 300 210 mouseup 3");
    EXPECT_TRUE(comes_to_show(expected({400, 300}, Interval{99.5, 299.5}, Interval{209.5, 59.5})));

    std::string folder = testing::TempDir() + "screenshots-XXXXXX";
    const std::filesystem::path home = std::filesystem::current_path();
    std::filesystem::current_path(mkdtemp(folder.data()));
    screen::xdotool("key c s s");
    EXPECT_TRUE(eventually([&] {
        window_->present();
        return std::distance(std::filesystem::directory_iterator("."), {}) == 2;
    }));
    std::filesystem::current_path(home);

    Figure magma({.bare = true});
    magma.image(*field_, {.colormap = "magma"});
    magma.limits(Interval{99.5, 299.5}, Interval{209.5, 59.5});
    magma.save(folder + ".png");
    EXPECT_TRUE(test::contents(*std::filesystem::directory_iterator(folder)) ==
                test::contents(folder + ".png"));
    std::filesystem::remove_all(folder);
    std::filesystem::remove(folder + ".png");
}

TEST_P(Windows, PauseHoldsTheDataAndStillPans) {
    for (const bool copy : {true, false}) {
        open({.bare = true}, {.copy = copy});
        const Picture panned = expected({400, 300}, Interval{-10.5, 389.5});
        screen::xdotool("key space");
        ASSERT_TRUE(eventually([&] { return window_->present(), figure_.is_paused(); }));
        core::fill_zero(core::Queue::on(device()), field_->data(), field_->size_in_bytes() / 2);
        image_->update(*field_);
        screen::xdotool("mousemove 50 50 mousedown 1 mousemove 60 50 mouseup 1");
        // Below the word that says it is paused.
        const auto lower_part = [](const Picture& picture) {
            std::vector part(picture.pixels.begin() + 400 * 40, picture.pixels.end());
            std::replace(part.begin(), part.end(), Color{0, 0, 0, 0}, Color{255, 255, 255});
            return part;
        };
        EXPECT_TRUE(eventually([&] {
            return window_->present(), lower_part(screen::capture(id_)) == lower_part(panned);
        }));
        screen::xdotool("key space r");
        EXPECT_TRUE(comes_to_show(expected({400, 300})));
        window_.reset();
    }
}

TEST_P(Windows, HandlersGetDataCoordinatesAndCanKeepAnEvent) {
    open({.size = Size{800, 300}, .bare = true, .columns = 2});
    figure_.panel(0, 1).limits(Interval{1, 1e4}, Interval{-30, 30});
    figure_.panel(0, 1).set_scales(AxisScale::log, AxisScale::linear);
    window_->present();
    std::vector<MouseEvent> clicks;
    std::vector<KeyEvent> keys;
    figure_.on_mouse([&](const MouseEvent& event) {
        if (event.action == MouseAction::press || event.action == MouseAction::release) {
            clicks.push_back(event);
        }
        return true;
    });
    figure_.on_key([&](const KeyEvent& event) {
        keys.push_back(event);
        if (event.key == "f1") {
            window_->close();
        }
        return true;
    });
    screen::xdotool("mousemove 600 75 mousedown 1 mousemove 300 150 mouseup 1 key shift+q");
    ASSERT_TRUE(eventually([&] { return window_->present(), !keys.empty(); }));
    ASSERT_EQ(clicks.size(), 2);
    EXPECT_EQ(clicks[0].cursor.column, 1);
    EXPECT_DOUBLE_EQ(clicks[0].cursor.x, 100);
    EXPECT_DOUBLE_EQ(clicks[0].cursor.y, 15);
    EXPECT_DOUBLE_EQ(clicks[1].cursor.x, 0.1);
    EXPECT_EQ(keys[0].key, "q");
    EXPECT_TRUE(keys[0].modifiers.shift);
    EXPECT_EQ(keys[0].cursor.column, 0);
    EXPECT_DOUBLE_EQ(keys[0].cursor.x, 299.5);
    EXPECT_EQ(figure_.panel(0, 1).limits().first, (Interval{1, 1e4}));
    screen::xdotool("key F1");
    EXPECT_TRUE(eventually([&] { return window_->present(), !window_->is_open(); }));
}

TEST_P(Windows, GiveReleasesOfKeysOnlyToTheirOwnHandler) {
    open({.bare = true});
    std::string seen;
    figure_.on_key(
        [&](const KeyEvent& event) { return seen += " +" + event.key, event.key == "q"; });
    figure_.on_key_release([&](const KeyEvent& event) { return seen += " -" + event.key, false; });
    screen::xdotool("keydown a key q space keyup a");
    EXPECT_TRUE(eventually([&] { return window_->present(), seen.ends_with("-a"); }));
    EXPECT_EQ(seen, " +a +q -q +space -space -a");
    EXPECT_TRUE(window_->is_open() && figure_.is_paused());
}

TEST_P(Windows, ShowTheExactValueUnderTheCursorAndHelp) {
    open({.bare = true});
    image_->update(test::array_of<std::int64_t>({1, 2, 9007199254740993, 4}, {2, 2}, device()));
    Figure reference({.size = Size{400, 300}, .bare = true});
    reference.image(test::array_of<std::int64_t>({1, 2, 9007199254740993, 4}, {2, 2}));
    const Picture plain = reference.render();
    // The same words as text in a figure, but for the box behind them.
    reference.text("x = 0.0025   y = 1.003   [1, 0] = 9007199254740993", {.x = 0, .y = 21.0 / 300});
    const auto ink_of = [](const Picture& picture) {
        std::vector<bool> is_ink;
        is_ink.reserve(picture.pixels.size());
        for (const Color color : picture.pixels) {
            is_ink.push_back(color == Color{24, 24, 28});
        }
        return is_ink;
    };
    const Picture written = reference.render();
    ASSERT_GT(written.count({24, 24, 28}), 0);
    screen::xdotool("mousemove 100 225 key v");
    EXPECT_TRUE(eventually(
        [&] { return window_->present(), ink_of(screen::capture(id_)) == ink_of(written); }));

    screen::xdotool("key v h");
    EXPECT_TRUE(eventually([&] {
        return window_->present(), screen::capture(id_).at(200, 150) != plain.at(200, 150);
    }));
    screen::xdotool("key Escape");
    EXPECT_TRUE(comes_to_show(plain));
}

TEST_P(Windows, ViewersRunOnTheirOwnSideBySide) {
    open({.bare = true});
    std::vector<Viewer> viewers;
    std::vector<Figure> figures;
    for (const char* title : {"first", "second"}) {
        Figure& figure = figures.emplace_back(FigureOptions{.bare = true, .title = title});
        Image image = figure.image(uneven_field(300, 400, Device::cpu()), {.colormap = "jet"});
        viewers.emplace_back(figure);
        const std::string id = screen::find_window(title);
        screen::xdotool("windowmove " + id + " " + std::to_string(450 * viewers.size()) + " 0");
        image.update(*field_);
        image.set_colormap("viridis");
        EXPECT_TRUE(eventually([&] {
            return same_picture(screen::capture(id), expected({400, 300}));
        }));
    }
    EXPECT_TRUE(comes_to_show(expected({400, 300})));

    const test::CapturedWarnings warnings;
    figures[0].on_key(
        [](const KeyEvent&) -> bool { throw Error(ErrorKind::io, "from a handler"); });
    screen::xdotool("windowfocus " + screen::find_window("first") + " key x");
    EXPECT_TRUE(fails_with(ErrorKind::io, "from a handler", [&] { viewers[0].wait(10s); }));
    EXPECT_FALSE(viewers[1].wait(0s));
    screen::xdotool("windowfocus " + screen::find_window("second") + " key q");
    EXPECT_TRUE(viewers[1].wait(10s));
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

TEST_P(Windows, FillTheScreenAndComeBack) {
    open({.bare = true});
    const auto comes_to_size = [&](Size size) {
        return eventually([&] {
            window_->present();
            return window_->size() == size && screen::size_of(id_) == size;
        });
    };
    screen::xdotool("key F11");
    EXPECT_TRUE(comes_to_size(screen::size()));
    EXPECT_TRUE(window_->is_fullscreen());
    screen::xdotool("key Escape");
    EXPECT_TRUE(comes_to_show(expected({400, 300})));
    EXPECT_TRUE(window_->is_open() && !window_->is_fullscreen());
    window_->set_fullscreen(true);
    EXPECT_TRUE(comes_to_size(screen::size()));
    EXPECT_TRUE(fails_with(ErrorKind::misuse, "figure's on_key", [&] { window_->on_key({}); }));
    window_.reset();

    figure_.set_title("viewer");
    Viewer viewer(figure_, {.fullscreen = true});
    ASSERT_TRUE(eventually([&] { return !(id_ = screen::find_window("viewer")).empty(); }));
    EXPECT_TRUE(eventually([&] { return screen::size_of(id_) == screen::size(); }));
    screen::xdotool("windowfocus " + id_ + " key F11");
    EXPECT_TRUE(eventually([&] { return screen::size_of(id_) == Size{400, 300}; }));
    EXPECT_FALSE(viewer.is_fullscreen());
    viewer.set_fullscreen(true);
    EXPECT_TRUE(eventually([&] { return screen::size_of(id_) == screen::size(); }));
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
