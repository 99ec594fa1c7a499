// Numbered frames, with no glFinish and no device wait until the end. LIGHTWELL_TEST_FRAMES sets
// how many.

#include <array>

#include "gl/guards.hpp"
#include "kernel/for_each.hpp"
#include "share/contract.hpp"
#include "share/kernels.hpp"
#include "share/users_context.hpp"

namespace lightwell::test {
namespace {

constexpr int row_words = 1024;
constexpr std::uint32_t burst = 16;
constexpr std::int64_t row_bytes = row_words * sizeof(std::uint32_t);

/// A buffer has two rows: compute stamps the first, and OpenGL the second.
constexpr const char* shader_source = R"(#version 430
layout(local_size_x = 256) in;
layout(std430, binding = 0) buffer Frame { uint word[]; };
layout(std430, binding = 1) buffer Verdict { uint wrong; uint checked; };
layout(location = 0) uniform uint number;
layout(location = 1) uniform bool stamps;
void main() {
    uint index = gl_GlobalInvocationID.x;
    if (stamps) word[1024u + index] = number;
    else if (word[index] != number) atomicAdd(wrong, 1u);
    if (!stamps && index == 0u) atomicAdd(checked, 1u);
})";

class Ordering : public ShareTest {
public:
    void SetUp() override {
        ShareTest::SetUp();
        if (!IsSkipped() && !HasFailure()) {
            compute_verdict_.emplace(array_queue(), Bytes(4));
        }
    }

    void TearDown() override {
        glDeleteProgram(program_);
        ShareTest::TearDown();
    }

    void gl_stamp(GLuint buffer, std::uint32_t number) const { dispatch(buffer, number, true); }
    void gl_check(GLuint buffer, std::uint32_t number) const { dispatch(buffer, number, false); }

    void compute(void* frame, std::uint32_t number, bool checks = true) const {
        compute(queue(), frame, number, checks);
    }

    void compute(const core::Queue& on, void* frame, std::uint32_t number, bool checks) const {
        auto* first = static_cast<std::uint32_t*>(frame);
        auto* verdict =
            static_cast<std::uint32_t*>(compute_verdict_->view(DType::uint32, {1}).data);
        kernel::for_each(
            on, {row_words},
            CheckAndStamp{checks ? first + row_words : nullptr, first, verdict, number});
    }

    void compute(const MappedBuffer& mapping, std::uint32_t number, bool checks = true) {
        queue().is_opencl()
            ? users().check_and_stamp(mapping.opencl_buffer(), row_words, number, checks)
            : compute(mapping.data(), number, checks);
    }

    [[nodiscard]] bool compute_saw_wrong() {
        return queue().is_opencl() ? users().saw_wrong() : compute_verdict_->get() != Bytes(4);
    }

    [[nodiscard]] bool gl_saw_wrong(std::uint32_t frames_checked) const {
        std::array<std::uint32_t, 2> verdict{};
        glGetNamedBufferSubData(gl_verdict_.name, 0, sizeof verdict, verdict.data());
        EXPECT_EQ(verdict[1], frames_checked);
        return verdict[0] != 0;
    }

    /// Checks what `produce` puts into the ring, up to the last frame, and returns how many.
    [[nodiscard]] std::uint32_t consume(Ring& ring, std::future<void> producer, bool skips) const {
        std::uint32_t checked = 0;
        for (std::uint32_t number = 0; number + 1 < frames && ring.wait_for_frame(long_enough);) {
            const RingFrame frame =
                skips && checked % 3 == 0 ? ring.take_latest() : ring.take_next();
            if (frame) {
                number = static_cast<std::uint32_t>(frame.number());
                gl_check(frame.gl_name(), number);
                ++checked;
            }
        }
        producer.get();
        return checked;
    }

    void produce(Ring& ring, bool drops) {
        for (std::uint32_t number = 0; number < frames; ++number) {
            if (!drops || number % 32 > 8) {
                ASSERT_TRUE(ring.wait_for_slot(long_enough));
            }
            compute(ring.acquire(stream()), number, false);
        }
    }

    const std::uint32_t frames = count_setting("LIGHTWELL_TEST_FRAMES", 500);

private:
    void dispatch(GLuint buffer, std::uint32_t number, bool stamps) const {
        const gl::Bound bound(GL_PROGRAM, program_);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, gl_verdict_.name);
        glUniform1ui(0, number);
        glUniform1i(1, stamps ? 1 : 0);
        glDispatchCompute(row_words / 256, 1, 1);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    }

    GLuint program_ = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &shader_source);
    UsersBuffer gl_verdict_{Bytes(8)};
    std::optional<DeviceBytes> compute_verdict_;
};
LIGHTWELL_ON_EACH_OF(all_back_ends, Ordering);

TEST_P(Ordering, HoldsBothWaysForABuffer) {
    const Buffer buffer = Buffer::create(context, 2 * row_bytes, options());
    for (std::uint32_t number = 1; number <= frames; ++number) {
        gl_stamp(buffer.gl_name(), number);
        compute(buffer.map(stream(), Access::write), number);
        gl_check(buffer.gl_name(), number);
    }
    EXPECT_FALSE(gl_saw_wrong(frames));
    EXPECT_FALSE(compute_saw_wrong());
}

TEST_P(Ordering, HoldsBothWaysForATexture) {
    const Texture texture = Texture::create(
        context, {.format = PixelFormat::r32ui, .width = row_words, .height = 2}, route_only());
    const UsersBuffer in_gl{Bytes(2 * row_bytes)};
    const DeviceBytes in_compute(array_queue(), Bytes(2 * row_bytes));
    const MutableArrayView array = in_compute.view(DType::uint32, {2, row_words});
    for (std::uint32_t number = 1; number <= frames; ++number) {
        gl_stamp(in_gl.name, number);
        const gl::Bound unpack(GL_PIXEL_UNPACK_BUFFER, in_gl.name);
        glTextureSubImage2D(texture.gl_name(), 0, 0, 0, row_words, 2, GL_RED_INTEGER,
                            GL_UNSIGNED_INT, nullptr);
        if (queue().is_opencl()) {
            const ImageMapping mapping = texture.map(stream(), Access::write);
            users().check_and_stamp(mapping.opencl_pixels().buffer, row_words, number, true);
        } else {
            texture.read(array);
            compute(array.data, number);
            texture.write(array);
        }
        const gl::Bound pack(GL_PIXEL_PACK_BUFFER, in_gl.name);
        glGetTextureImage(texture.gl_name(), 0, GL_RED_INTEGER, GL_UNSIGNED_INT, 2 * row_bytes,
                          nullptr);
        gl_check(in_gl.name, number);
    }
    EXPECT_FALSE(gl_saw_wrong(frames));
    EXPECT_FALSE(compute_saw_wrong());
}

TEST_P(Ordering, HoldsThroughARingThatDropsAndRepeats) {
    Ring ring = Ring::create(context, row_bytes, {3, true, options()});
    std::uint32_t checked = 0;
    for (std::uint32_t number = 0; number < frames; ++number) {
        compute(ring.acquire(stream()), number, false);
        // Mostly one take a frame; now and then none for a while, or two.
        const int takes = number % 64 < 5 ? 0 : number % 7 == 0 ? 2 : 1;
        for (int take = 0; take < takes; ++take, ++checked) {
            const RingFrame frame = number % 5 == 0 ? ring.take_latest() : ring.take_next();
            gl_check(frame.gl_name(), static_cast<std::uint32_t>(frame.number()));
        }
    }
    EXPECT_FALSE(gl_saw_wrong(checked));
    EXPECT_GT(ring.dropped_frames(), 0U);
}

/// The cheapest way to check every frame, as the GPU changes sides only once a burst. Each slot is
/// written again while OpenGL's check of it may still be queued.
TEST_P(Ordering, HoldsThroughARingKeptFull) {
    Ring ring = Ring::create(context, row_bytes, {burst, false, options()});
    std::array<Mapping, burst> mappings;
    std::uint32_t first = 0;
    for (; first < frames; first += burst) {
        for (std::uint32_t index = 0; index < burst; ++index) {
            mappings.at(index) = ring.acquire(stream());
            compute(mappings.at(index), first + index, false);
        }
        for (Mapping& mapping : mappings) {
            mapping.unmap();
        }
        for (std::uint32_t index = 0; index < burst; ++index) {
            const RingFrame frame = ring.take_next();
            gl_check(frame.gl_name(), first + index);
        }
    }
    EXPECT_FALSE(gl_saw_wrong(first));
}

/// A binary semaphore's waits on two streams are in no order by themselves.
using OrderingOfStreams = Ordering;
INSTANTIATE_TEST_SUITE_P(, OrderingOfStreams,
                         testing::Values(BackEnd{"cuda_imported", Device::cuda(), Route::imported}),
                         [](const auto& each) { return each.param.name; });

TEST_P(OrderingOfStreams, HoldsWhenTwoTakeTurns) {
    const core::OwnedQueue second(queue());
    const Buffer buffer = Buffer::create(context, 2 * row_bytes, options());
    for (std::uint32_t number = 1; number <= frames; ++number) {
        const core::Queue& on = number % 2 == 0 ? queue() : second.get();
        gl_stamp(buffer.gl_name(), number);
        compute(on, buffer.map(on.stream(), Access::write).data(), number, true);
        gl_check(buffer.gl_name(), number);
    }
    EXPECT_FALSE(gl_saw_wrong(frames));
    EXPECT_FALSE(compute_saw_wrong());
}

using OrderingOfThreads = Ordering;
LIGHTWELL_ON_EACH_OF(all_back_ends, OrderingOfThreads);

TEST_P(OrderingOfThreads, HoldsThroughARingFilledWithNoContext) {
    std::uint32_t checked = 0;
    for (const bool drops : {false, true}) {
        Ring ring = Ring::create(context, row_bytes, {3, drops, options()});
        const std::uint32_t taken =
            consume(ring, start_thread([&] { produce(ring, drops); }), drops);
        EXPECT_TRUE(drops ? taken + ring.dropped_frames() >= frames : taken == frames) << taken;
        EXPECT_FALSE(gl_saw_wrong(checked += taken)) << "drops: " << drops;
    }
}

TEST_P(OrderingOfThreads, HoldsThroughARingFilledInAnotherContext) {
    const UsersContext other;
    (void)other.introduce();
    Ring ring = Ring::create(context, row_bytes, {3, false, options()});
    EXPECT_EQ(consume(ring, other.start([&] { produce(ring, false); }), false), frames);
    EXPECT_FALSE(gl_saw_wrong(frames));
}

TEST_P(OrderingOfThreads, HoldsForAFrameTakenInAnotherContext) {
    const UsersContext other;
    (void)other.introduce();
    Ring ring = Ring::create(context, row_bytes, {3, false, options()});
    std::uint32_t number = 0;
    for (; number < std::min(frames, 40U); ++number) {
        const RingFrame frame = other.run([&] {
            compute(ring.acquire(stream()), number, false);
            return ring.take_next();
        });
        gl_check(frame.gl_name(), number);
    }
    EXPECT_FALSE(gl_saw_wrong(number));
}

/// OpenGL's reads are the user's to order, so each frame has a buffer that nothing reads yet.
TEST_P(OrderingOfThreads, HoldsForABufferWrittenInAnotherContext) {
    const UsersContext other;
    (void)other.introduce();
    std::vector<Buffer> buffers;
    while (buffers.size() < 4) {
        buffers.push_back(Buffer::create(context, row_bytes, options()));
    }
    std::uint32_t first = 0;
    for (; first < frames / 8; first += 4) {
        other
            .start([&] {
                for (std::uint32_t index = 0; index < 4; ++index) {
                    compute(buffers[index].map(stream(), Access::overwrite), first + index, false);
                }
            })
            .get();
        for (std::uint32_t index = 4; index-- > 0;) {
            gl_check(buffers[index].gl_name(), first + index);
        }
        glFinish();
    }
    EXPECT_FALSE(gl_saw_wrong(first));
}

/// The control: the same frames, through memory that both sides address, with no map to order them.
using Disorder = Ordering;
INSTANTIATE_TEST_SUITE_P(, Disorder,
                         testing::Values(BackEnd{"cuda_imported", Device::cuda(), Route::imported}),
                         [](const auto& each) { return each.param.name; });

TEST_P(Disorder, ShowsWithoutTheHandoff) {
    const Buffer buffer = Buffer::create(context, 2 * row_bytes, options());
    void* lasting = buffer.map(stream(), Access::write).data();
    constexpr std::uint32_t count = 500;
    for (std::uint32_t number = 1; number <= count; ++number) {
        gl_stamp(buffer.gl_name(), number);
        glFlush();
        compute(lasting, number);
        gl_check(buffer.gl_name(), number);
    }
    EXPECT_TRUE(gl_saw_wrong(count));
    EXPECT_TRUE(compute_saw_wrong());
}

using DisorderInOpenCl = Ordering;
INSTANTIATE_TEST_SUITE_P(, DisorderInOpenCl,
                         testing::Values(BackEnd{"opencl_imported", Device::opencl(),
                                                 Route::imported}),
                         [](const auto& each) { return each.param.name; });

TEST_P(DisorderInOpenCl, ShowsWithoutTheHandoff) {
    const Buffer buffer = Buffer::create(context, 2 * row_bytes, options());
    cl_mem lasting = buffer.map(stream(), Access::write).opencl_buffer();
    constexpr std::uint32_t count = 500;
    for (std::uint32_t number = 1; number <= count; ++number) {
        gl_stamp(buffer.gl_name(), number);
        glFlush();
        users().check_and_stamp(lasting, row_words, number, true);
        gl_check(buffer.gl_name(), number);
    }
    EXPECT_TRUE(gl_saw_wrong(count));
    EXPECT_TRUE(compute_saw_wrong());
}

TEST_P(Disorder, ShowsInBurstsToo) {
    std::vector<std::pair<Buffer, void*>> slots;
    while (slots.size() < burst) {
        const Buffer buffer = Buffer::create(context, row_bytes, options());
        slots.emplace_back(buffer, buffer.map(stream(), Access::write).data());
    }
    constexpr std::uint32_t count = 64 * burst;
    for (std::uint32_t first = 0; first < count; first += burst) {
        for (std::uint32_t index = 0; index < burst; ++index) {
            compute(slots[index].second, first + index, false);
        }
        for (std::uint32_t index = 0; index < burst; ++index) {
            gl_check(slots[index].first.gl_name(), first + index);
        }
        glFlush();
    }
    EXPECT_TRUE(gl_saw_wrong(count));
}

}  // namespace
}  // namespace lightwell::test
