#include <epoxy/gl.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include <lightwell/lightwell.hpp>
#include <lightwell/plot/borrow_tracker.hpp>

#include "core/memory.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/picture.hpp"

namespace {
thread_local std::int64_t heap_allocations = 0;
}  // namespace

// AddressSanitizer needs these to itself.
#ifndef __SANITIZE_ADDRESS__
[[gnu::noinline]] void* operator new(std::size_t bytes) {
    ++heap_allocations;
    if (void* memory = std::malloc(bytes + 1)) {
        return memory;
    }
    throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
    std::free(memory);
}
#endif

namespace lightwell {
namespace {

using test::fails_with;
using test::Picture;
using test::same_picture;
using test::uneven_field;

class Figures : public test::DeviceTest {};
LIGHTWELL_ON_EACH_DEVICE(Figures);

TEST_P(Figures, AFrameThatIsHeldIsNeverDrawnOver) {
    Figure figure({.bare = true});
    Image image = figure.image(uneven_field(9, 11, device()));
    std::vector<std::pair<Array, Picture>> held;
    for (const char* name : {"jet", "gray", "magma", "turbo"}) {
        image.set_colormap(name);
        const Array frame = figure.render();
        EXPECT_EQ(frame.device(), device());
        held.emplace_back(frame, frame);
    }
    for (const auto& [frame, picture] : held) {
        EXPECT_TRUE(same_picture(frame, picture));
    }
}

TEST_P(Figures, DrawIntoAPitchedOrFlippedFrameAndNowhereElse) {
    Figure figure({.size = Size{201, 150}});
    figure.image(uneven_field(33, 47, device()));
    const Picture expected = figure.render();

    const Array buffer(DType::uint8, {150, 210, 4}, device());
    core::fill_zero(core::Queue::on(device()), buffer.data(), buffer.size_in_bytes());
    figure.render({static_cast<Color*>(buffer.data()) + 149 * 210 + 4,
                   DType::uint8,
                   {150, 201, 4},
                   {-840, 4, 1},
                   buffer.stream()});
    const Picture drawn = buffer;
    for (int y = 0; y < 150; ++y) {
        for (int x = 0; x < 210; ++x) {
            const bool inside = x >= 4 && x < 205;
            ASSERT_EQ(drawn.at(x, y), (inside ? expected.at(x - 4, 149 - y) : Color{0, 0, 0, 0}));
        }
    }
}

TEST_P(Figures, RefuseFramesThatTheyCannotDraw) {
    Figure figure;
    figure.image(uneven_field(3, 4, device()));
    const auto drawing = [&](const Array& frame) { return [&] { figure.render(frame.view()); }; };
    constexpr ErrorKind invalid = ErrorKind::invalid_argument;
    EXPECT_TRUE(fails_with(invalid, "uint8 of shape (5, 5, 3)",
                           drawing(Array(DType::uint8, {5, 5, 3}, device()))));
    EXPECT_TRUE(fails_with(invalid, "contiguous",
                           drawing(Array(DType::uint8, {5, 5, 4}, device(), Order::fortran))));
    EXPECT_TRUE(fails_with(invalid, "no pixels", [] { (void)Figure({.size = Size{0, 5}}); }));
    EXPECT_TRUE(fails_with(ErrorKind::too_large, "65535", [] {
        (void)Figure({.size = Size{60000, 60000}});
    }));
    if (on_cuda()) {
        EXPECT_TRUE(
            fails_with(invalid, "the frame is on cpu", drawing(Array(DType::uint8, {5, 5, 4}))));
    }
    EXPECT_EQ(Picture(figure.render()).size, (Size{960, 720}));
}

TEST_P(Figures, DropAFrameDuringWhichABorrowedArrayMoves) {
    const std::array places{uneven_field(9, 11, device()), uneven_field(9, 11, device())};
    int looks = 0;
    int looks_before_move = 0;
    const BorrowTracker tracker(
        [&](const void*) { return places.at(looks++ < looks_before_move ? 0 : 1).data(); });
    Figure figure({.bare = true});
    figure.image(places[0], {.copy = false});
    const Picture right = figure.render();
    const int looks_a_frame = looks;
    ASSERT_GE(looks_a_frame, 3);
    for (looks_before_move = 1; looks_before_move < looks_a_frame; ++looks_before_move) {
        looks = 0;
        EXPECT_TRUE(fails_with(ErrorKind::misuse, "moved", [&] { (void)figure.render(); }));
        EXPECT_TRUE(same_picture(figure.render(), right));
    }
}

TEST_P(Figures, AnOffscreenFramebufferHoldsTheSameFrame) {
    for (const bool bare : {false, true}) {
        Figure figure({.size = bare ? std::nullopt : std::optional(Size{333, 257}), .bare = bare});
        Image image = figure.image(uneven_field(63, 257, device()));
        Offscreen offscreen(figure);
        EXPECT_TRUE(fails_with(ErrorKind::misuse, "no frame", [&] { (void)offscreen.read(); }));
        for (const int rows : {63, 1, 700, 63, 5}) {
            // The data moves between devices too.
            image.update(uneven_field(rows, 1300 - rows, rows == 700 ? Device::cpu() : device()));
            offscreen.present();
            ASSERT_TRUE(same_picture(offscreen.read(), figure.render())) << rows;
        }
    }
}

TEST_P(Figures, ASteadyFrameCostsNothingOnTheHost) {
    for (const bool copy : {true, false}) {
        const std::array fields{uneven_field(700, 900, device()),
                                test::field_of(700, 900, device(), [](int y, int) { return -y; })};
        Figure figure({.size = Size{320, 240}, .title = "A title too long for a short string"});
        Image image = figure.image(fields[0], {.copy = copy});
        Offscreen offscreen(figure);
        Array frame = figure.render();
        const auto run = [&](int frames, const auto& draw) {
            for (int index = 0; index < frames; ++index) {
                image.update(fields.at(index % 2));
                draw();
            }
        };
        const auto present = [&] { offscreen.present(); };
        const auto render = [&] { frame = figure.render(); };
        run(8, present);
        run(8, render);

        const Counters before = counters();
        const std::int64_t heap_before = heap_allocations;
        run(20, render);
        const std::int64_t heap_for_renders = heap_allocations - heap_before;
        run(20, present);
        const Counters cost = counters() - before;
        EXPECT_EQ(heap_for_renders, 0);
        EXPECT_EQ(cost.allocations, 0);
        EXPECT_EQ(cost.handoffs, 20);
        if (offscreen.route() == Route::staged) {
            test::skip_for_lack_of_gpu("OpenGL is not on the GPU that holds the data");
            return;
        }
        EXPECT_EQ(cost.host_bytes, 0);
        if (on_cuda()) {
            EXPECT_EQ(cost.host_waits, 0);
            EXPECT_EQ(heap_allocations, heap_before);
        }
    }
}

TEST_P(Figures, AnOffscreenViewLeavesTheUsersContextCurrent) {
    const auto users = gl::Context::headless(device());
    const gl::CurrentScope scope(users);
    glViewport(1, 2, 3, 4);
    Figure figure({.bare = true});
    figure.image(uneven_field(20, 30, device()));
    {
        Offscreen offscreen(figure);
        offscreen.present();
        EXPECT_TRUE(same_picture(offscreen.read(), figure.render()));
    }
    ASSERT_TRUE(users.is_current());
    std::array<GLint, 4> viewport{};
    glGetIntegerv(GL_VIEWPORT, viewport.data());
    EXPECT_EQ(viewport, (std::array{1, 2, 3, 4}));
}

}  // namespace
}  // namespace lightwell
