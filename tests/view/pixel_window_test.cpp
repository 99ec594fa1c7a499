// Windows without a figure, on an X display with no window manager.

#include <cmath>

#include <lightwell/lightwell.hpp>

#include "core/memory.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "view/screen.hpp"

namespace lightwell {
namespace {

using test::eventually;
using test::fails_with;
using test::Picture;
namespace screen = test::screen;

class PixelWindows : public test::DeviceTest {
protected:
    void open(Size size, PixelWindowOptions options = {}) {
        options.title = "own pixels";
        options.vsync = false;
        window_.emplace(size, options);
        ASSERT_TRUE(eventually([&] { return !(id_ = screen::find_window("own pixels")).empty(); }));
        screen::xdotool("windowmove " + id_ + " 0 0 windowfocus " + id_);
    }

    /// Each pixel's colour says where it is.
    static Picture pattern(Size size, int zoom = 1) {
        Picture picture;
        picture.size = {size.width * zoom, size.height * zoom};
        for (int y = 0; y < picture.size.height; ++y) {
            for (int x = 0; x < picture.size.width; ++x) {
                picture.pixels.push_back({std::uint8_t(x / zoom), std::uint8_t(y / zoom), 200});
            }
        }
        return picture;
    }

    static Picture on_black(const Picture& picture, Size size) {
        Picture whole;
        whole.size = size;
        whole.pixels.assign(std::size_t(size.width) * size.height, Color{0, 0, 0});
        const auto [width, height] = picture.size;
        const std::ptrdiff_t left = (size.width - width) / 2;
        const std::ptrdiff_t top = (size.height - height) / 2;
        for (std::ptrdiff_t y = 0; y < height; ++y) {
            std::copy_n(picture.pixels.begin() + y * width, width,
                        whole.pixels.begin() + (top + y) * size.width + left);
        }
        return whole;
    }

    template <class Element>
    void write(const std::vector<Element>& elements) {
        const core::Queue queue = core::Queue::on(device());
        const Mapping frame = window_->next_frame(queue.stream());
        ASSERT_EQ(frame.size(), elements.size() * sizeof(Element));
        core::upload(queue, frame.data(), elements.data(), frame.size());
    }

    testing::AssertionResult comes_to_show(const Picture& picture) {
        return eventually([&] {
            window_->present();
            return same_picture(screen::capture(id_), picture);
        });
    }

    std::optional<Window> window_;
    std::string id_;
};
LIGHTWELL_ON_EACH_DEVICE(PixelWindows);

TEST_P(PixelWindows, KeepTheirFramesSizeAndShapeAndGiveItsPixelsToHandlers) {
    const Size size{200, 100};
    open(size);
    EXPECT_TRUE(comes_to_show(on_black({}, size)));
    write(pattern(size).pixels);
    EXPECT_TRUE(comes_to_show(pattern(size)));
    screen::xdotool("windowsize " + id_ + " 400 301");
    EXPECT_TRUE(comes_to_show(on_black(pattern(size, 2), {400, 301})));
    EXPECT_EQ(window_->size(), size);

    std::vector<MouseEvent> clicks;
    std::optional<MouseEvent> move;
    std::vector<KeyEvent> releases;
    window_->on_mouse([&](const MouseEvent& event) {
        (event.action == MouseAction::move ? move.emplace() : clicks.emplace_back()) = event;
        return false;
    });
    window_->on_key_release([&](const KeyEvent& event) { return releases.push_back(event), true; });
    // The frame starts 50 pixels down, so the first click and the wheel are beside it.
    screen::xdotool(
        "mousemove 30 20 click 1 click 4 mousemove 31 70 mousedown 3 mousemove 60 40 mouseup 3 "
        "mousemove 60 30 key a");
    ASSERT_TRUE(eventually([&] { return window_->present(), !releases.empty(); }));
    ASSERT_EQ(clicks.size(), 2);
    EXPECT_EQ(clicks[0].button, MouseButton::right);
    EXPECT_EQ(std::pair(clicks[0].cursor.x, clicks[0].cursor.y), std::pair(15.5, 10.0));
    EXPECT_EQ(std::pair(clicks[1].cursor.x, clicks[1].cursor.y), std::pair(30.0, -5.0));
    ASSERT_TRUE(move.has_value());
    EXPECT_TRUE(move->cursor.row == -1 && std::isnan(move->cursor.x));
    EXPECT_EQ(releases[0].key, "a");
}

TEST_P(PixelWindows, CanHaveFramesThatFollowTheWindow) {
    open({200, 100}, {.resize_frames = true});
    const Size size{150, 250};
    screen::xdotool("windowsize " + id_ + " 150 250");
    ASSERT_TRUE(eventually([&] { return window_->present(), window_->size() == size; }));
    write(pattern(size).pixels);
    EXPECT_TRUE(comes_to_show(pattern(size)));
}

TEST_P(PixelWindows, ShowHalfFloatsClippedAndEnlargeATinyFrame) {
    open({1, 1}, {.dtype = DType::float16, .device = device()});
    write<std::uint16_t>({0x3400, 0x4400, 0xBC00, 0x3C00});  // 0.25, 4, -1 and 1
    EXPECT_TRUE(eventually([&] {
        return window_->present(), screen::capture(id_).count({64, 255, 0}) == 128L * 128;
    }));
}

TEST_P(PixelWindows, HaveTheKeysOfEveryWindowUnlessAHandlerTakesThem) {
    open({200, 100}, {.fullscreen = true});
    EXPECT_TRUE(eventually([&] { return screen::size_of(id_) == screen::size(); }));
    window_->on_key([](const KeyEvent& event) { return event.key == "q"; });
    screen::xdotool("key q F11");
    EXPECT_TRUE(eventually([&] {
        return window_->present(), screen::size_of(id_) == Size{200, 100};
    }));
    EXPECT_TRUE(window_->is_open());
    screen::xdotool("key Escape");
    window_->wait();
    EXPECT_TRUE(eventually([] { return screen::find_window("own pixels").empty(); }));
}

TEST_P(PixelWindows, CloseThoughTheHandlerThatClosedThemThrows) {
    open({200, 100});
    window_->on_key([&](const KeyEvent&) -> bool {
        window_->close();
        EXPECT_FALSE(window_->is_open());
        throw Error(ErrorKind::io, "from a handler");
    });
    screen::xdotool("key a");
    EXPECT_TRUE(fails_with(ErrorKind::io, "from a handler", [&] { window_->wait(); }));
    EXPECT_TRUE(eventually([] { return screen::find_window("own pixels").empty(); }));
}

TEST_P(PixelWindows, KeepThePaceWhileMinimised) {
    open({128, 128});
    window_->set_vsync(true);
    screen::minimise(id_);
    // A virtual display counts as 60 Hz, and its swaps do not wait.
    const auto start = std::chrono::steady_clock::now();
    for (int frame = 0; frame < 20; ++frame) {
        window_->present();
    }
    EXPECT_GT(std::chrono::steady_clock::now() - start, std::chrono::milliseconds(200));
}

TEST_P(PixelWindows, AreEnlargedOnAHiDpiScreen) {
    // GLFW reads the screen's density when it starts, so this needs a process of its own.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto in_a_new_process = [&] {
        open({200, 100});
        write(pattern({200, 100}).pixels);
        const testing::AssertionResult result = comes_to_show(pattern({200, 100}, 2));
        std::cerr << result.message();
        std::exit(result ? 0 : 1);
    };
    screen::set_dots_per_inch(192);
    EXPECT_EXIT(in_a_new_process(), testing::ExitedWithCode(0), "");
    screen::set_dots_per_inch(0);
}

TEST_P(PixelWindows, CanBeHeadlessAndShowNoFrameThatAnExceptionCutShort) {
    const Size size{33, 21};
    window_.emplace(size, PixelWindowOptions{.headless = true});
    window_->present();
    EXPECT_TRUE(fails_with(ErrorKind::misuse, "no frame", [&] { (void)window_->read(); }));
    write(pattern(size).pixels);
    EXPECT_TRUE(fails_with(ErrorKind::io, "midway", [&] {
        const core::Queue queue = core::Queue::on(device());
        const Mapping frame = window_->next_frame(queue.stream());
        core::fill_zero(queue, frame.data(), frame.size());
        throw Error(ErrorKind::io, "midway");
    }));
    window_->present();
    EXPECT_TRUE(same_picture(window_->read(), pattern(size)));
    EXPECT_TRUE(fails_with(ErrorKind::misuse, "headless", [&] { window_->wait(); }));
}

}  // namespace
}  // namespace lightwell
