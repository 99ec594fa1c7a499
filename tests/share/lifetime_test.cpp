#include <malloc.h>

#include <cstdlib>
#include <thread>

#include "gl/context_state.hpp"
#include "share/contract.hpp"

#if LIGHTWELL_WITH_CUDA
#include "core/cuda/driver.hpp"
#endif

namespace {
thread_local std::uint64_t heap_allocations = 0;
}  // namespace

// AddressSanitizer has operators of its own, and checks that they are used in pairs.
#ifndef __SANITIZE_ADDRESS__
[[gnu::noinline]] void* operator new(std::size_t size) {
    ++heap_allocations;
    void* memory = std::malloc(size);  // NOLINT(*-no-malloc)
    return memory != nullptr ? memory : throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);  // NOLINT(*-no-malloc)
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
    operator delete(memory);
}
#endif

namespace lightwell::test {
namespace {

class Lifetimes : public ShareTest {
protected:
    static constexpr TextureSpec small{.width = 8, .height = 8};

    [[nodiscard]] std::int64_t free_device_bytes() const {
        std::size_t free = 0;
#if LIGHTWELL_WITH_CUDA
        if (queue().is_cuda()) {
            std::size_t total = 0;
            const core::cuda::ContextScope current(queue().context);
            core::cuda::check(core::cuda::driver().cuMemGetInfo(&free, &total), "ask for memory");
        }
#endif
        return static_cast<std::int64_t>(free);
    }

    [[nodiscard]] bool would_mix_egl_and_glx_on_nvidia() const {
        return context.api() == gl::Api::glx && context.vendor().starts_with("NVIDIA");
    }

    static std::int64_t heap_bytes() {
        const struct mallinfo2 heap = mallinfo2();
        return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
    }
};
LIGHTWELL_ON_EACH_OF(all_back_ends, Lifetimes);

TEST_P(Lifetimes, ASteadyFrameLeavesTheHeapAlone) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "allocations are not counted under AddressSanitizer";
#endif
    const Buffer buffer = Buffer::create(context, 256, options());
    const Texture texture = Texture::create(context, small, route_only());
    Ring ring = Ring::create(context, 256, {.share = options()});
    Batch batch;
    batch.add(buffer, Access::write);
    batch.add(texture, Access::write);
    const DeviceBytes pixels(array_queue(), Bytes(256));
    const auto frames = [&] {
        for (int count = 0; count < 4; ++count) {
            if (queue().is_opencl()) {
                (void)buffer.map(stream(), Access::write).opencl_buffer();
                (void)batch.map(stream()).image(1).opencl_image();
            } else {
                (void)buffer.map(stream(), Access::write).view<float>();
                (void)batch.map(stream()).image(1);
                texture.write(pixels.view(DType::uint8, {8, 8, 3}));
            }
            ring.acquire(stream()).unmap();
            (void)ring.take_next().gl_name();
        }
    };
    frames();
    ASSERT_GT(heap_allocations, 0U);
    const std::uint64_t before = heap_allocations + counters().allocations;
    frames();
    EXPECT_EQ(heap_allocations + counters().allocations, before);
}

TEST_P(Lifetimes, CyclesLeaveMemoryAndDescriptorsFlat) {
    const auto cycle = [&](int count) {
        for (int index = 0; index < count; ++index) {
            if (index % 3 == 0) {
                const Buffer buffer = Buffer::create(context, 1 << 20, options());
                buffer.map(stream(), Access::overwrite).unmap();
                buffer.resize(1 << 16);
                buffer.map(stream(), Access::write).unmap();
            } else if (index % 3 == 1) {
                const Texture texture = Texture::create(context, small, route_only());
                texture.map(stream(), Access::overwrite).unmap();
                texture.resize(256, 128);
                if (queue().is_opencl()) {
                    (void)texture.map(stream(), Access::read).opencl_image();
                } else {
                    (void)texture.read(GetParam().device);
                }
            } else {
                Ring ring = Ring::create(context, 4096, {1, true, options()});
                ring.acquire(stream()).unmap();
                ring.resize(1 << 18);
                ring.acquire(stream()).unmap();
                (void)ring.take_next();
            }
        }
        glFinish();
    };
    cycle(30);
    const std::int64_t heap = heap_bytes();
    const std::int64_t device = free_device_bytes();
    const std::int64_t descriptors = open_descriptors();
    cycle(count_setting("LIGHTWELL_TEST_CYCLES", 90));
    const std::int64_t heap_growth = heap_bytes() - heap;
    const std::int64_t device_growth = device - free_device_bytes();
    RecordProperty("heap_growth", std::to_string(heap_growth));
    RecordProperty("device_growth", std::to_string(device_growth));
    EXPECT_LT(heap_growth, 1 << 20);
    EXPECT_LT(device_growth, 16 << 20);
    EXPECT_EQ(open_descriptors(), descriptors);
}

TEST_P(Lifetimes, AnotherThreadsCleanUpWaitsForTheContext) {
    const Buffer kept = Buffer::create(context, 99, options());
    std::optional<Buffer> dropped = Buffer::create(context, 99, options());
    const GLuint dropped_name = dropped->gl_name();
    Mapping first = kept.map(stream(), Access::overwrite);
    Mapping second = dropped->map(stream(), Access::overwrite);
    put(first, pattern(99, 1));
    std::thread([&] {
        EXPECT_TRUE(breaks(Rule::wrong_thread, "buffer", [&] { first.unmap(); }));
        first = {};
        dropped.reset();
        second = {};
    }).join();
    EXPECT_TRUE(glIsBuffer(dropped_name));
    const GLuint kept_name = kept.gl_name();
    EXPECT_FALSE(glIsBuffer(dropped_name));
    EXPECT_EQ(gl_get(kept_name, 99), pattern(99, 1));
}

TEST_P(Lifetimes, ObjectsOutliveTheirContextHarmlessly) {
    if (would_mix_egl_and_glx_on_nvidia()) {
        GTEST_SKIP() << "NVIDIA's driver does not serve EGL beside GLX; run it under EGL";
    }
    const gl::Context doomed = gl::Context::headless(queue().device);
    std::optional<gl::CurrentScope> current(doomed);
    const Buffer buffer = Buffer::create(doomed, 8, options());
    const Mapping mapping = buffer.map(stream(), Access::write);
    Ring ring = Ring::create(doomed, 8, {.share = options()});
    ring.acquire(stream()).unmap();
    const RingFrame frame = ring.take_next();
    current.reset();
    gl::ContextState::of(doomed).shut_down();
    EXPECT_TRUE(context.is_current());
    EXPECT_TRUE(breaks(Rule::object_closed, "buffer", [&] { return mapping.data(); }));
    EXPECT_TRUE(
        breaks(Rule::object_closed, "buffer", [&] { return buffer.map({}, Access::read); }));
    EXPECT_TRUE(breaks(Rule::object_closed, "ring", [&] { return frame.gl_name(); }));
    EXPECT_TRUE(breaks(Rule::object_closed, "ring", [&] { return ring.take_next(); }));
}

TEST_P(Lifetimes, TheLastObjectTakesAHeadlessContextWithItOnAnyThread) {
    if (would_mix_egl_and_glx_on_nvidia()) {
        GTEST_SKIP() << "NVIDIA's driver does not serve EGL beside GLX; run it under EGL";
    }
    std::optional<Buffer> buffer;
    std::weak_ptr<gl::ContextState> state;
    {
        const gl::Context own = gl::Context::headless(queue().device);
        const gl::CurrentScope current(own);
        state = gl::ContextState::of(own).weak_from_this();
        buffer = Buffer::create(own, 8, options());
        buffer->map(stream(), Access::write).unmap();
    }
    EXPECT_FALSE(state.expired());
    std::thread([&] { buffer.reset(); }).join();
    EXPECT_TRUE(state.expired());
}

// Destroyed after every driver's exit handler, as they are made before any driver starts.
std::optional<Mapping> mapping_at_exit;
std::optional<Ring> ring_at_exit;

TEST_P(Lifetimes, ExitIsQuietWithObjectsAliveAndMapped) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto leave = [&] {
        warnings.reset();
        mapping_at_exit = Buffer::create(context, 8, options()).map(stream(), Access::write);
        ring_at_exit = Ring::create(context, 8, {.share = options()});
        ring_at_exit->acquire(stream()).unmap();
        std::exit(0);
    };
    EXPECT_EXIT(leave(), testing::ExitedWithCode(0), testing::Eq(""));
}

}  // namespace
}  // namespace lightwell::test
