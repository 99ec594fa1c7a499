#include <algorithm>

#include "core/memory.hpp"
#include "gl/features.hpp"
#include "share/contract.hpp"
#include "share/route/back_ends.hpp"

namespace lightwell::test {
namespace {

using Buffers = ShareTest;
LIGHTWELL_ON_EACH_OF(all_back_ends, Buffers);
LIGHTWELL_IN_PROFILE(es, all_back_ends, Buffers);

constexpr std::int64_t odd_size = 100'003;

TEST_P(Buffers, CarryDataBothWays) {
    const Buffer buffer = Buffer::create(context, odd_size, options());
    EXPECT_EQ(buffer.route(), Route::undecided);
    for (int round = 0; round < 6; round += 2) {
        gl_put(buffer.gl_name(), pattern(odd_size, round));
        EXPECT_EQ(get(buffer.map(stream(), Access::read)), pattern(odd_size, round));
        put(buffer.map(stream(), Access::overwrite), pattern(odd_size, round + 1));
        EXPECT_EQ(gl_get(buffer.gl_name(), odd_size), pattern(odd_size, round + 1));
    }
    EXPECT_EQ(buffer.route(), GetParam().route);
    EXPECT_NE(buffer.route_report().reason, "");
}

TEST_P(Buffers, StayRightWhenManyAreSmall) {
    std::vector<Buffer> kept;
    for (int count = 1; count <= 70; ++count) {
        kept.push_back(Buffer::create(context, count * 13L, options()));
        put(kept.back().map(stream(), Access::overwrite), pattern(count * 13L, count));
        ASSERT_EQ(gl_get(kept.back().gl_name(), count * 13L), pattern(count * 13L, count));
    }
}

TEST_P(Buffers, KeepWhatAWriteLeavesAlone) {
    const Buffer buffer = Buffer::create(context, 1000, options());
    Bytes expected = pattern(1000, 1);
    gl_put(buffer.gl_name(), expected);
    put(buffer.map(stream(), Access::write), pattern(10, 2));
    std::ranges::copy(pattern(10, 2), expected.begin());
    EXPECT_EQ(gl_get(buffer.gl_name(), 1000), expected);
}

TEST_P(Buffers, AdoptTheUsersAndLeaveItAlive) {
    const UsersBuffer users(pattern(999, 1));
    const Buffer buffer = Buffer::adopt(context, users.name, route_only());
    EXPECT_EQ(buffer.size(), 999);
    if (GetParam().route == Route::imported) {
        EXPECT_TRUE(fails_with(ErrorKind::unavailable, "does not serve this kind of object",
                               [&] { buffer.prepare(stream()); }));
        return;
    }
    {
        const Mapping mapping = buffer.map(stream(), Access::write);
        EXPECT_EQ(get(mapping), pattern(999, 1));
        put(mapping, pattern(999, 2));
    }
    buffer.close();
    EXPECT_EQ(gl_get(users.name, 999), pattern(999, 2));
}

/// A buffer of the user's that may be mapped for good.
class PersistentBuffer {
public:
    static constexpr GLbitfield read_and_write = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;
    static constexpr std::int64_t size = 999;

    explicit PersistentBuffer(GLbitfield flags) {
        glGenBuffers(1, &name);
        glBindBuffer(GL_ARRAY_BUFFER, name);
        (gl::is_es() ? glBufferStorageEXT : glBufferStorage)(GL_ARRAY_BUFFER, size, nullptr,
                                                             flags | GL_MAP_PERSISTENT_BIT);
    }
    ~PersistentBuffer() { glDeleteBuffers(1, &name); }
    PersistentBuffer(const PersistentBuffer&) = delete;
    PersistentBuffer& operator=(const PersistentBuffer&) = delete;

    std::uint8_t* map(GLbitfield flags, std::int64_t bytes = size) const {
        glBindBuffer(GL_ARRAY_BUFFER, name);
        return static_cast<std::uint8_t*>(
            glMapBufferRange(GL_ARRAY_BUFFER, 0, bytes, flags | GL_MAP_PERSISTENT_BIT));
    }

    void unmap() const {
        glBindBuffer(GL_ARRAY_BUFFER, name);
        EXPECT_TRUE(glUnmapBuffer(GL_ARRAY_BUFFER));
    }

    GLuint name = 0;
};

TEST_P(Buffers, StayMappedPersistentlyWhileTheyAreShared) {
    constexpr std::int64_t size = PersistentBuffer::size;
    for (const GLbitfield extra :
         {0, GL_MAP_COHERENT_BIT, GL_MAP_FLUSH_EXPLICIT_BIT, GL_DYNAMIC_STORAGE_BIT}) {
        SCOPED_TRACE(testing::Message() << "flag " << extra);
        const GLbitfield flags = PersistentBuffer::read_and_write | extra;
        const PersistentBuffer users(flags & ~GL_MAP_FLUSH_EXPLICIT_BIT);
        std::uint8_t* address = users.map(flags & ~GL_DYNAMIC_STORAGE_BIT);
        ASSERT_NE(address, nullptr);
        const Buffer buffer = Buffer::adopt(context, users.name, route_only());
        if (GetParam().route == Route::imported) {
            EXPECT_TRUE(fails_with(ErrorKind::unavailable, "does not serve this kind of object",
                                   [&] { buffer.prepare(stream()); }));
            return;
        }
        for (int round = 0; round < 4; round += 2) {
            std::ranges::copy(pattern(size, round), address);
            if (extra == GL_MAP_FLUSH_EXPLICIT_BIT) {
                glBindBuffer(GL_ARRAY_BUFFER, users.name);
                glFlushMappedBufferRange(GL_ARRAY_BUFFER, 0, size);
            }
            glMemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
            {
                const Mapping mapping = buffer.map(stream(), Access::write);
                EXPECT_EQ(get(mapping), pattern(size, round)) << "from the address";
                put(mapping, pattern(size, round + 1));
            }
            EXPECT_EQ(gl_get(users.name, size), pattern(size, round + 1)) << "in OpenGL";
            glMemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
            glFinish();
            EXPECT_EQ(Bytes(address, address + size), pattern(size, round + 1)) << "at the address";
        }
        users.unmap();
        EXPECT_EQ(get(buffer.map(stream(), Access::read)), pattern(size, 3));
    }
}

TEST_F(GlTest, APersistentMappingThatTheCpuCannotUseIsStaged) {
    constexpr GLbitfield flags = PersistentBuffer::read_and_write;
    const PersistentBuffer users(flags);
    const Buffer buffer = Buffer::adopt(context, users.name);
    std::uint8_t* address = users.map(flags);
    Mapping mapping = buffer.map({}, Access::write);
    EXPECT_EQ(mapping.data(), address);
    users.unmap();
    EXPECT_TRUE(
        fails_with(ErrorKind::misuse, "lost its persistent mapping", [&] { mapping.unmap(); }));
    for (const auto& [access, bytes] : {std::pair{flags, 10}, {GL_MAP_WRITE_BIT, 999}}) {
        buffer.refresh();
        buffer.prepare({});
        users.map(access, bytes);
        EXPECT_TRUE(
            breaks(Rule::mapped_by_gl, "refresh()", [&] { return buffer.map({}, Access::read); }));
        buffer.refresh();
        put(buffer.map({}, Access::overwrite), pattern(999, bytes));
        EXPECT_EQ(buffer.route(), Route::staged);
        EXPECT_EQ(gl_get(users.name, 999), pattern(999, bytes));
        users.unmap();
    }
    warnings.emplace();
}

// Only a GPU's registration takes this way, so it is given the CPU's mapping here.
TEST_F(GlTest, ARelayCarriesWhatTheAccessNeeds) {
    const UsersBuffer users(pattern(99, 1));
    share::BufferStorage storage(gl::ContextState::of(context));
    storage.adopt(users.name);
    const share::AttachmentPtr relayed = share::attach_relayed(storage, share::attach_host_mapped);
    const auto exchange = [&](Access access, const Bytes& next) {
        const share::Request request{.access = access, .bytes = 99};
        relayed->leave_gl({}, request);
        auto* data = reinterpret_cast<std::uint8_t*>(relayed->enter_compute({}, request).data);
        Bytes old(data, data + (access == Access::overwrite ? 0 : 99));
        std::ranges::copy(next, data);
        relayed->leave_compute({}, request);
        relayed->enter_gl(request);
        return old;
    };
    const Counters before = counters();
    EXPECT_EQ(exchange(Access::write, pattern(99, 2)), pattern(99, 1));
    EXPECT_EQ(gl_get(users.name, 99), pattern(99, 2));
    gl_put(users.name, pattern(99, 3));
    EXPECT_EQ(exchange(Access::read, {}), pattern(99, 3));
    exchange(Access::overwrite, pattern(99, 4));
    EXPECT_EQ(gl_get(users.name, 99), pattern(99, 4));
    EXPECT_EQ((counters() - before).copied_bytes, 4 * 99U);
}

TEST_P(Buffers, Resize) {
    const Buffer buffer = Buffer::create(context, 64, options());
    for (const std::int64_t size : {3'000'001, 1, 4096}) {
        const GLuint name = buffer.gl_name();
        buffer.resize(size);
        EXPECT_TRUE(!adopts() || buffer.gl_name() == name);
        put(buffer.map(stream(), Access::overwrite), pattern(size, 3));
        EXPECT_EQ(gl_get(buffer.gl_name(), size), pattern(size, 3));
    }
}

TEST_P(Buffers, KeepTheirContentsThroughARefresh) {
    const Buffer buffer = Buffer::create(context, 300, options());
    put(buffer.map(stream(), Access::overwrite), pattern(300, 1));
    buffer.refresh();
    EXPECT_EQ(buffer.route(), Route::undecided);
    EXPECT_EQ(get(buffer.map(stream(), Access::read)), pattern(300, 1));
}

TEST_P(Buffers, CountWhatTheyCost) {
    const Buffer buffer = Buffer::create(context, 4096, options());
    buffer.prepare(stream());
    const Counters before = counters();
    buffer.map(stream(), Access::write).unmap();
    const Counters cost = counters() - before;
    EXPECT_EQ(cost.handoffs, 1U);
    EXPECT_EQ(cost.allocations, 0U);
    EXPECT_EQ(cost.host_bytes, GetParam().route == Route::staged ? 2 * 4096U : 0U);
    const std::string name = GetParam().name;
    if (!GetParam().lasting) {  // A fence that has passed already costs no wait.
        EXPECT_EQ(cost.host_waits == 0, name == "cuda_registered" || name.ends_with("_imported"));
    }
}

TEST_P(Buffers, ServeTheCpuBesideTheirDevice) {
    ShareOptions either;
    either.lasting_memory = !adopts();
    const Buffer buffer = Buffer::create(context, 512, either);
    put(buffer.map(Stream::cpu(), Access::overwrite), pattern(512, 1));
    for (int round = 1; round < 5; round += 2) {
        EXPECT_EQ(get(buffer.map(stream(), Access::read)), pattern(512, round));
        put(buffer.map(stream(), Access::overwrite), pattern(512, round + 1));
        EXPECT_EQ(get(buffer.map(Stream::cpu(), Access::read)), pattern(512, round + 1));
        put(buffer.map(Stream::cpu(), Access::overwrite), pattern(512, round + 2));
    }
    warnings.emplace();  // The CPU's way to CUDA's memory is staged, and says so.
}

TEST_P(Buffers, LendLastingMemoryThatOutlivesThem) {
    std::shared_ptr<const void> owner;
    void* address = nullptr;
    {
        const Buffer buffer = Buffer::create(context, 777, options());
        const Mapping mapping = buffer.map(stream(), Access::overwrite);
        put(mapping, pattern(777, 1));
        owner = mapping.memory_owner();
        address = queue().is_opencl() ? mapping.opencl_buffer() : mapping.data();
    }
    ASSERT_EQ(owner != nullptr, !adopts() || GetParam().route == Route::staged);
    if (owner != nullptr) {
        Bytes bytes(777);
        queue().is_opencl() ? cl::read(queue(), bytes.data(), static_cast<cl_mem>(address), 777)
                            : core::download(queue(), bytes.data(), address, 777);
        EXPECT_EQ(bytes, pattern(777, 1));
    }
}

TEST_P(Buffers, OfferTypedViews) {
    const Buffer buffer = Buffer::create(context, 103, options());
    const Mapping mapping = buffer.map(stream(), Access::write);
    EXPECT_EQ(mapping.device(), queue().device);
    EXPECT_EQ(mapping.stream(), stream());
    if (queue().is_opencl()) {
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "use opencl_buffer()",
                               [&] { (void)mapping.view<float>(); }));
        return;
    }
    EXPECT_EQ(mapping.view<float>().size(), 25);
    EXPECT_EQ(mapping.view<float>(2, 8).data(), static_cast<float*>(mapping.data()) + 2);
    const MutableArrayView array = mapping.array(DType::int16, {5, 10}, 2);
    EXPECT_EQ(array.data, static_cast<std::int16_t*>(mapping.data()) + 1);
    EXPECT_EQ(array.strides, Dims(20, 2));
    EXPECT_EQ(array.stream, stream());
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "multiple of 4",
                           [&] { (void)mapping.view<float>(1, 2); }));
}

TEST_F(GlTest, BadBuffersAreRefused) {
    const auto create = [&](std::int64_t size) {
        return [&, size] { (void)Buffer::create(context, size); };
    };
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "0 bytes", create(0)));
    EXPECT_TRUE(fails_with(ErrorKind::too_large, "1 TiB", create(std::int64_t{1} << 50)));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "does not name a buffer",
                           [&] { (void)Buffer::adopt(context, 987'654); }));
    const UsersBuffer empty({});
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "no storage",
                           [&] { (void)Buffer::adopt(context, empty.name); }));
}

}  // namespace
}  // namespace lightwell::test
