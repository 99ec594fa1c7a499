// Objects under every context of their share group, on any thread.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <numeric>

#include <lightwell/share/process.hpp>

#include "gl/object.hpp"
#include "share/contract.hpp"
#include "share/users_context.hpp"

namespace lightwell::test {

/// An OpenCL context shares with one given GL context, which is the tests' own.
static std::vector<BackEnd> back_ends_for_any_group() {
    std::vector<BackEnd> back_ends = all_back_ends();
    std::erase_if(back_ends, [](const BackEnd& each) {
        return each.device.kind == DeviceKind::opencl && each.route == Route::registered;
    });
    return back_ends;
}

/// The driver alone orders the others.
static std::vector<BackEnd> back_ends_that_we_order() {
    std::vector<BackEnd> back_ends = all_back_ends();
    std::erase_if(back_ends, [](const BackEnd& each) { return each.route == Route::registered; });
    return back_ends;
}

namespace {

class Groups : public ShareTest {
protected:
    void write(const Buffer& buffer, std::uint64_t seed) const {
        put(buffer.map(stream(), Access::overwrite), pattern(buffer.size(), seed));
    }

    [[nodiscard]] static testing::AssertionResult holds(const Buffer& buffer, std::uint64_t seed) {
        return testing::AssertionResult(gl_get(buffer.gl_name(), buffer.size()) ==
                                        pattern(buffer.size(), seed))
               << "for the seed " << seed;
    }
};
LIGHTWELL_ON_EACH_OF(all_back_ends, Groups);

TEST_P(Groups, ABufferLivesItsWholeLifeInAnyContext) {
    const Buffer buffer = Buffer::create(context, 99, options());
    write(buffer, 1);
    glFinish();
    const UsersContext other;
    other
        .start([&] {
            EXPECT_EQ(get(buffer.map(stream(), Access::read)), pattern(99, 1));
            write(buffer, 2);
            EXPECT_TRUE(holds(buffer, 2));
            buffer.resize(5000);
            write(buffer, 3);
        })
        .get();
    EXPECT_TRUE(holds(buffer, 3));
    EXPECT_EQ(buffer.route(), GetParam().route);

    Mapping mapping = buffer.map(stream(), Access::overwrite);
    put(mapping, pattern(5000, 4));
    other
        .start([&] {
            EXPECT_TRUE(breaks(Rule::already_mapped, "buffer", [&] { write(buffer, 0); }));
            mapping.unmap();
        })
        .get();
    EXPECT_TRUE(holds(buffer, 4));

    std::optional<Buffer> theirs =
        other.run([&] { return Buffer::create(gl::Context::current(), 7, options()); });
    {
        Batch both;
        both.add(buffer, Access::read);
        both.add(*theirs, Access::overwrite);
        put(both.map(stream()).buffer(1), pattern(7, 5));
    }
    EXPECT_TRUE(other.run([&] { return holds(*theirs, 5); }));
    const GLuint name = buffer.gl_name();
    const GLuint their_name = theirs->gl_name();
    other.run([&] { buffer.close(); });
    theirs.reset();
    EXPECT_FALSE(glIsBuffer(name) || glIsBuffer(their_name));
}

TEST_P(Groups, ImagesNeedNoFramebufferOfTheFirstContext) {
    const UsersContext other;
    (void)other.introduce();
    for (const TextureKind kind : {TextureKind::texture_2d, TextureKind::renderbuffer}) {
        std::optional<Texture> texture =
            Texture::create(context, {.kind = kind, .width = 5, .height = 3}, route_only());
        put(texture->map(stream(), Access::overwrite), pattern(60, 1));
        other
            .start([&] {
                // These have the names that framebuffers of the first context would.
                std::array<GLuint, 8> users{};
                glCreateFramebuffers(users.size(), users.data());
                EXPECT_EQ(get(texture->map(stream(), Access::read)), pattern(60, 1));
                put(texture->map(stream(), Access::overwrite), pattern(60, 2));
                EXPECT_EQ(gl_get(*texture), pattern(60, 2));
                texture->resize(2, 2);
                put(texture->map(stream(), Access::overwrite), pattern(16, 3));
                EXPECT_TRUE(std::ranges::all_of(users, glIsFramebuffer));
                glDeleteFramebuffers(users.size(), users.data());
            })
            .get();
        EXPECT_EQ(gl_get(*texture), pattern(16, 3));
    }
}

TEST_P(Groups, TwoThreadsWorkAtOnceAndCleanUpAfterAThird) {
    const UsersContext other;
    (void)other.introduce();
    const Buffer contested = Buffer::create(context, 64, options());
    write(contested, 0);
    const auto work = [&](std::uint64_t seed) {
        const Buffer own = Buffer::create(context, 300, options());
        for (int round = 0; round < 40; ++round, ++seed) {
            write(own, seed);
            EXPECT_TRUE(holds(own, seed));
            if (round % 10 == 0) {
                Mapping dropped =
                    Buffer::create(context, 8, options()).map(stream(), Access::write);
                start_thread([&] { dropped = {}; }).get();
                own.resize(301 + round);
            }
            try {
                const Mapping mapping = contested.map(stream(), Access::write);
                put(mapping, pattern(64, seed));
                EXPECT_EQ(get(mapping), pattern(64, seed));
            } catch (const RuleError& error) {
                EXPECT_EQ(error.rule(), Rule::already_mapped);
            }
        }
    };
    auto elsewhere = other.start([&] { work(1000); });
    work(0);
    elsewhere.get();
    EXPECT_FALSE(contested.is_mapped());
}

using GroupsWithNoFence = Groups;
LIGHTWELL_ON_EACH_OF(back_ends_that_we_order, GroupsWithNoFence);

/// What the new context sees at first is undefined, but no later handoff may suffer.
TEST_P(GroupsWithNoFence, RecoverWhenObjectsGoToANewContext) {
    const Buffer buffer = Buffer::create(context, 99, options());
    Ring ring = Ring::create(context, 99, {1, false, options()});
    const auto use = [&](std::uint64_t seed) {
        put(ring.acquire(stream()), pattern(99, seed));
        write(buffer, seed);
    };
    use(1);
    (void)ring.take_next();
    use(2);
    const UsersContext other;
    other
        .start([&] {
            (void)ring.take_next();
            write(buffer, 3);
            glFinish();
        })
        .get();
    glFinish();
    use(4);
    EXPECT_TRUE(holds(buffer, 4));
    EXPECT_EQ(gl_get(ring.take_next().gl_name(), 99), pattern(99, 4));
}

using GroupsOfTheirOwn = Groups;
LIGHTWELL_ON_EACH_OF(back_ends_for_any_group, GroupsOfTheirOwn);

TEST_P(GroupsOfTheirOwn, OutliveTheirFirstContextAndEndWithTheLast) {
    std::optional<UsersContext> first(UsersContext::Sharing::none);
    std::optional<UsersContext> second;
    const gl::Context made_in = first->introduce();
    const Buffer buffer = first->run([&] {
        second.emplace();
        Buffer made = Buffer::create(made_in, 99, options());
        write(made, 1);
        return made;
    });
    const gl::Context survivor = second->introduce();
    first.reset();
    EXPECT_TRUE(fails_with(ErrorKind::misuse, "closed", [&] { gl::CurrentScope{made_in}; }));
    EXPECT_TRUE(breaks(Rule::wrong_gl_context, "share no objects", [&] { write(buffer, 0); }));
    second->run([&] {
        EXPECT_EQ(get(buffer.map(stream(), Access::read)), pattern(99, 1));
        write(buffer, 2);
        EXPECT_TRUE(holds(buffer, 2));
        const GLuint name = buffer.gl_name();
        Mapping mapping = buffer.map(stream(), Access::read);
        EXPECT_TRUE(breaks(Rule::close_while_mapped, "buffer", [&] { survivor.close(); }));
        mapping.unmap();
        survivor.close();
        EXPECT_FALSE(glIsBuffer(name));
        EXPECT_TRUE(breaks(Rule::object_closed, "buffer", [&] { write(buffer, 3); }));
    });
}

TEST_P(GroupsOfTheirOwn, EndWithTheLastContextThatWasAskedFor) {
    const UsersContext first(UsersContext::Sharing::none);
    first.run([&] {
        const UsersContext display;
        const gl::Context made_in = gl::Context::current();
        const Buffer buffer = Buffer::create(made_in, 99, options());
        write(buffer, 1);
        glFinish();
        EXPECT_TRUE(display.run([&] { return holds(buffer, 1); }));

        // Nor does a closed context count again because an object is used in it.
        const UsersContext loader;
        loader.run([&] {
            gl::Context::current().close();
            write(buffer, 2);
        });
        const GLuint name = buffer.gl_name();
        made_in.close();
        EXPECT_FALSE(glIsBuffer(name));
        EXPECT_TRUE(breaks(Rule::object_closed, "buffer", [&] { write(buffer, 3); }));
    });
}

TEST_F(GlTest, AHeadlessContextGoesWithItsHandlesThoughAnotherUsedItsObjects) {
    std::weak_ptr<gl::ContextState> group;
    std::optional<UsersContext> display;
    {
        const gl::Context headless = gl::Context::headless();
        const gl::CurrentScope inside(headless);
        group = gl::ContextState::of(headless).weak_from_this();
        const Buffer buffer = Buffer::create(headless, 4);
        display.emplace().run([&] { (void)buffer.gl_name(); });
    }
    EXPECT_TRUE(group.expired());
}

/// Nothing orders a context that Lightwell has not met after the work of the others.
TEST_F(GlTest, AContextCleansUpOnlyOnceItIsMet) {
    const gl::ContextState& group = gl::ContextState::of(context);
    std::optional<Buffer> buffer = Buffer::create(context, 4);
    const GLuint name = buffer->gl_name();
    Ring ring = Ring::create(context, 4);
    const auto meets = [&](const auto& action) {
        return UsersContext().run([&] {
            action();
            return group.includes(gl::current_binding().context);
        });
    };
    EXPECT_FALSE(meets([&] {
        buffer.reset();
        EXPECT_EQ(ring.free_slots(), 3);
        EXPECT_TRUE(glIsBuffer(name));
    }));
    EXPECT_FALSE(glIsBuffer(name));

    Mapping mapping = ring.acquire(Stream::cpu());
    EXPECT_TRUE(meets([&] { mapping = {}; }));
    EXPECT_TRUE(meets([&] { EXPECT_TRUE(ring.wait_for_frame(long_enough)); }));
    const RingFrame frame = ring.take_next();
    EXPECT_TRUE(meets([&] { (void)frame.gl_name(); }));
    warnings.emplace();  // Some drivers stage the CPU's frames.
}

TEST_F(GlTest, ContextsOfAGroupTakeEachFrameOfAReceiverOnce) {
    constexpr std::uint64_t count = 400;
    const std::string socket = testing::TempDir() + "lightwell-group-" + std::to_string(getpid());
    std::optional<RingSender> sender = RingSender::listen(socket, 64, Device::cpu(), 16);
    const RingReceiver receiver = RingReceiver::connect(context, socket, {.timeout = long_enough});
    const UsersContext first;
    const UsersContext second;
    const auto take_all = [&] {
        std::vector<std::uint64_t> numbers;
        while (const auto frame = receiver.take_next(long_enough)) {
            numbers.push_back(frame->number);
        }
        return numbers;
    };
    auto one = first.start(take_all);
    auto other = second.start(take_all);

    // A take that waits holds up nobody else.
    EXPECT_EQ(one.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
    (void)Buffer::create(context, 4);

    for (std::uint64_t number = 0; number < count; ++number) {
        sender->acquire(Stream::cpu(), long_enough).send();
    }
    sender.reset();
    std::vector<std::uint64_t> taken = one.get();
    std::ranges::copy(other.get(), std::back_inserter(taken));
    std::ranges::sort(taken);
    std::vector<std::uint64_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    EXPECT_EQ(taken, all);
    EXPECT_FALSE(receiver.is_connected());
    warnings.emplace();  // Some drivers stage the CPU's frames.
}

TEST_F(GlTest, ContextsOfAGroupStayApart) {
    const UsersContext other;
    const gl::Context second = other.introduce();
    EXPECT_NE(second, context);
    EXPECT_EQ(second, other.introduce());
    EXPECT_TRUE(!second.is_current() && second.group_is_current());

    std::optional<gl::Object> framebuffer(std::in_place, context, gl::ObjectKind::framebuffer);
    const GLuint name = framebuffer->name();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, name);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    {
        const gl::CurrentScope there(second);
        EXPECT_TRUE(second.is_current() && !context.is_current() && context.group_is_current());
        framebuffer.reset();
    }
    EXPECT_TRUE(context.is_current());
    EXPECT_TRUE(glIsFramebuffer(name));
    EXPECT_EQ(gl::Context::current(), context);
    EXPECT_FALSE(glIsFramebuffer(name));

    const UsersContext stranger(UsersContext::Sharing::none);
    EXPECT_FALSE(stranger.run([&] { return context.group_is_current(); }));
    EXPECT_FALSE(stranger.introduce().group_is_current());
    EXPECT_FALSE(start_thread([&] { return context.group_is_current(); }).get());
}

}  // namespace
}  // namespace lightwell::test
