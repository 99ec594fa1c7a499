#include <algorithm>
#include <array>
#include <thread>

#include "gl/guards.hpp"
#include "gl/object.hpp"
#include "share/contract.hpp"

namespace lightwell::test {
namespace {

class Rules : public ImageTest {
public:
    void SetUp() override {
        ImageTest::SetUp();
        name = "buffer " + std::to_string(buffer.gl_name());
    }

    [[nodiscard]] Mapping map(const Buffer& any) const { return any.map(stream(), Access::write); }

    const Buffer buffer = Buffer::create(context, 64, options());
    std::string name;
};
LIGHTWELL_ON_EACH_OF(image_back_ends, Rules);

TEST_P(Rules, NothingIsUsedAfterUnmap) {
    Mapping mapping = map(buffer);
    const MappedBuffer copy = mapping;  // NOLINT(cppcoreguidelines-slicing)
    mapping.unmap();
    const Mapping later = map(buffer);
    EXPECT_TRUE(breaks(Rule::use_after_unmap, name, [&] { return mapping.data(); }));
    EXPECT_TRUE(breaks(Rule::use_after_unmap, name, [&] { return copy.view<int>(); }));
    EXPECT_TRUE(breaks(Rule::use_after_unmap, name, [&] { mapping.unmap(); }));
    EXPECT_TRUE(later.is_mapped());
}

TEST_P(Rules, AMappedObjectIsLeftAlone) {
    const Mapping mapping = map(buffer);
    EXPECT_TRUE(breaks(Rule::already_mapped, name, [&] { return map(buffer); }));
    EXPECT_TRUE(breaks(Rule::gl_use_while_mapped, name, [&] { return buffer.gl_name(); }));
    EXPECT_TRUE(breaks(Rule::close_while_mapped, name, [&] { buffer.close(); }));
    EXPECT_TRUE(breaks(Rule::close_while_mapped, name, [&] { context.close(); }));
    EXPECT_TRUE(breaks(Rule::resize_while_mapped, name, [&] { buffer.resize(8); }));
    EXPECT_TRUE(breaks(Rule::resize_while_mapped, name, [&] { buffer.refresh(); }));

    const Texture texture = make(PixelFormat::r8, 2, 2);
    const ImageMapping image = texture.map(stream(), Access::write);
    EXPECT_TRUE(
        breaks(Rule::gl_use_while_mapped, "texture", [&] { return texture.read(Device::cpu()); }));
    EXPECT_TRUE(breaks(Rule::resize_while_mapped, "texture", [&] { texture.resize(3, 3); }));
    EXPECT_TRUE(mapping.is_mapped() && image.is_mapped());
}

TEST_P(Rules, ASecondHandleIsNoWayAroundThem) {
    const Texture texture = make(PixelFormat::r8, 2, 2);
    const Texture twin = Texture::adopt(context, texture.gl_name());
    const Buffer same = Buffer::adopt(context, buffer.gl_name());
    {
        const Mapping mapping = map(buffer);
        const ImageMapping image = texture.map(stream(), Access::write);
        EXPECT_TRUE(breaks(Rule::already_mapped, name, [&] { return map(same); }));
        EXPECT_TRUE(breaks(Rule::resize_while_mapped, name, [&] { same.resize(8); }));
        EXPECT_TRUE(
            breaks(Rule::gl_use_while_mapped, "texture", [&] { return twin.read(Device::cpu()); }));
    }
    Batch both;
    both.add(buffer, Access::write);
    both.add(same, Access::write);
    EXPECT_TRUE(breaks(Rule::already_mapped, name, [&] { return both.map(stream()); }));
    EXPECT_TRUE(map(buffer).is_mapped());
}

TEST_P(Rules, NewStorageUnderAMappingIsNoticedAtItsEnd) {
    if (GetParam().route != Route::host_mapped && GetParam().route != Route::staged) {
        GTEST_SKIP() << "what the driver does then is undefined";
    }
    for (const int size : {8, 999}) {
        const UsersBuffer users(Bytes(64));
        Mapping mapping = map(Buffer::adopt(context, users.name, options()));
        users.fill(pattern(size, 1));
        EXPECT_TRUE(breaks(Rule::resize_while_mapped, "not 64", [&] { mapping.unmap(); }));
        EXPECT_EQ(gl_get(users.name, size), pattern(size, 1));
    }
    const Texture texture = make(PixelFormat::r8, 2, 2);
    const gl::Bound bound(GL_TEXTURE_2D, texture.gl_name());
    ImageMapping image = texture.map(stream(), Access::write);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, 9, 9, 0, GL_RED, GL_UNSIGNED_BYTE, nullptr);
    EXPECT_TRUE(breaks(Rule::resize_while_mapped, "texture", [&] { image.unmap(); }));
    texture.refresh();
    EXPECT_EQ(texture.map(stream(), Access::read).width(), 9);
}

TEST_P(Rules, ViewsStayWithinTheMapping) {
    const Mapping mapping = buffer.map(stream(), Access::read);
    EXPECT_TRUE(queue().is_opencl() || mapping.view<const float>().size() == 16);
    EXPECT_TRUE(
        breaks(Rule::write_through_read_mapping, name, [&] { return mapping.view<float>(); }));
    EXPECT_TRUE(breaks(Rule::write_through_read_mapping, name, [&] { return mapping.data(); }));
    EXPECT_TRUE(
        breaks(Rule::view_too_large, name, [&] { return mapping.view<const float>(16, 4); }));
    EXPECT_TRUE(
        breaks(Rule::view_too_large, name, [&] { return mapping.view<const double>(INT64_MAX); }));
    EXPECT_TRUE(breaks(Rule::view_too_large, name, [&] {
        return mapping.const_array(DType::uint8, {5, 13});
    }));
    const ImageMapping image = make(PixelFormat::r8, 2, 2).map(stream(), Access::read);
    EXPECT_TRUE(breaks(Rule::write_through_read_mapping, "texture",
                       [&] { return image.surface_object(); }));
    EXPECT_TRUE(
        breaks(Rule::write_through_read_mapping, "texture", [&] { return image.pixels(); }));
}

TEST_P(Rules, AClosedObjectSaysSo) {
    const GLuint gl_name = buffer.gl_name();
    map(buffer).unmap();
    buffer.close();
    buffer.close();
    EXPECT_FALSE(glIsBuffer(gl_name));
    EXPECT_TRUE(breaks(Rule::object_closed, name, [&] { return map(buffer); }));
}

TEST_P(Rules, ChangesToAnAdoptedBufferAreNoticed) {
    std::optional<UsersBuffer> users(Bytes(64));
    const Buffer adopted =
        Buffer::adopt(context, users->name, adopts() ? options() : ShareOptions{});
    map(adopted).unmap();
    glMapNamedBuffer(users->name, GL_READ_ONLY);
    EXPECT_TRUE(breaks(Rule::mapped_by_gl, "buffer", [&] { return map(adopted); }));
    glUnmapNamedBuffer(users->name);

    users->fill(pattern(1 << 20, 1));
    EXPECT_TRUE(
        breaks(Rule::object_changed, "1048576 bytes, not 64", [&] { return map(adopted); }));
    adopted.refresh();
    EXPECT_EQ(get(map(adopted)), pattern(1 << 20, 1));

    adopted.refresh();
    users->fill(pattern(5, 2));
    EXPECT_EQ(get(map(adopted)), pattern(5, 2));

    Mapping mapping = map(adopted);
    users.reset();
    EXPECT_TRUE(breaks(Rule::object_deleted, "while it was mapped", [&] { mapping.unmap(); }));
    EXPECT_TRUE(breaks(Rule::object_deleted, "buffer", [&] { return map(adopted); }));
}

TEST_P(Rules, ChangesToAnAdoptedTextureAreNoticed) {
    gl::Object users(context, gl::ObjectKind::texture);
    const auto specify = [](GLint format, int width) {
        glTexImage2D(GL_TEXTURE_2D, 0, format, width, 2, 0, GL_RED, GL_FLOAT, nullptr);
    };
    glBindTexture(GL_TEXTURE_2D, users.name());
    specify(GL_R32F, 4);
    const Texture texture =
        Texture::adopt(context, users.name(), TextureKind::texture_2d, options());
    const auto map_texture = [&] { return texture.map(stream(), Access::write); };
    specify(GL_RGBA8, 4);
    EXPECT_TRUE(breaks(Rule::object_changed, "4x2 rgba8, not 4x2 r32f", map_texture));
    texture.refresh();
    map_texture().unmap();
    specify(GL_RGBA8, 9);
    // NVIDIA's OpenGL itself refuses new storage for a texture that CUDA has registered.
    if (glGetError() == GL_NO_ERROR) {
        EXPECT_TRUE(breaks(Rule::object_changed, "9x2", map_texture));
    }
    texture.refresh();
    specify(GL_RGBA8, 9);
    EXPECT_EQ(map_texture().width(), 9);
    users = {};
    EXPECT_TRUE(breaks(Rule::object_deleted, "texture", map_texture));
}

TEST_P(Rules, TheContextAndThreadMustBeItsOwn) {
    const auto use = [&] { return map(buffer); };
    std::thread([&] { EXPECT_TRUE(breaks(Rule::wrong_thread, name, use)); }).join();
    const gl::Context other = gl::Context::headless();
    {
        const gl::CurrentScope elsewhere(other);
        EXPECT_TRUE(breaks(Rule::wrong_gl_context, name, use));
    }
    const gl::Binding own = gl::current_binding();
    gl::rebind(own, {});
    EXPECT_TRUE(breaks(Rule::no_gl_context, name, use));
    gl::rebind({}, own);
    EXPECT_TRUE(use().is_mapped());
}

TEST_P(Rules, TheUsersGlStateAndErrorsAreAsTheyWere) {
    const Texture users_texture = make(PixelFormat::r8, 1, 1);
    const Texture users_renderbuffer =
        Texture::create(context, {.kind = TextureKind::renderbuffer, .width = 1, .height = 1});
    const gl::Object users_framebuffer(context, gl::ObjectKind::framebuffer);
    const UsersBuffer users_buffer(Bytes(1));
    const std::array<std::pair<GLenum, GLuint>, 8> objects{{
        {GL_PIXEL_PACK_BUFFER, users_buffer.name},
        {GL_PIXEL_UNPACK_BUFFER, users_buffer.name},
        {GL_COPY_READ_BUFFER, users_buffer.name},
        {GL_COPY_WRITE_BUFFER, users_buffer.name},
        {GL_TEXTURE_2D, users_texture.gl_name()},
        {GL_RENDERBUFFER, users_renderbuffer.gl_name()},
        {GL_READ_FRAMEBUFFER, users_framebuffer.name()},
        {GL_DRAW_FRAMEBUFFER, users_framebuffer.name()},
    }};
    std::array<std::optional<gl::Bound>, objects.size()> bound;
    for (std::size_t index = 0; index < objects.size(); ++index) {
        bound.at(index).emplace(objects.at(index).first, objects.at(index).second);
    }
    const gl::PixelStore pack(gl::PixelDirection::pack, users_buffer.name, 77, 5);
    const gl::PixelStore unpack(gl::PixelDirection::unpack, users_buffer.name, 99, 6);
    std::vector<GLenum> watched{GL_PACK_ALIGNMENT,     GL_UNPACK_ALIGNMENT, GL_PACK_SKIP_ROWS,
                                GL_UNPACK_SKIP_PIXELS, GL_PACK_SWAP_BYTES,  GL_UNPACK_SWAP_BYTES};
    for (const GLenum parameter : watched) {
        glPixelStorei(parameter, 8);
    }
    watched.insert(watched.end(),
                   {GL_PACK_ROW_LENGTH, GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT,
                    GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING,
                    GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, GL_ARRAY_BUFFER_BINDING,
                    GL_TEXTURE_BINDING_2D, GL_RENDERBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING,
                    GL_DRAW_FRAMEBUFFER_BINDING, GL_SCISSOR_TEST, GL_CLAMP_READ_COLOR});
    const auto state = [&] {
        std::vector<GLint> values(watched.size());
        std::ranges::transform(watched, values.begin(), gl::get_integer);
        return values;
    };
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
    const std::vector<GLint> before = state();
    glLineWidth(-1);

    for (const TextureKind kind : {TextureKind::texture_2d, TextureKind::renderbuffer}) {
        const Texture texture = Texture::create(context, {kind, PixelFormat::r16, 3, 3}, options());
        put(texture.map(stream(), Access::overwrite), pattern(18, 1));
        EXPECT_EQ(get(texture.map(stream(), Access::read)), pattern(18, 1));
    }
    map(buffer).unmap();
    buffer.resize(10);
    EXPECT_THROW((void)Texture::adopt(context, users_texture.gl_name(), TextureKind::cube), Error);

    EXPECT_EQ(glGetError(), GL_INVALID_VALUE);
    EXPECT_EQ(state(), before);
    glDisable(GL_SCISSOR_TEST);
}

TEST_P(Rules, RarerGlStateNeitherChangesAPictureNorIsChanged) {
    const bool inverts = epoxy_has_gl_extension("GL_MESA_pack_invert");
    const bool scales = gl::get_integer(GL_CONTEXT_PROFILE_MASK) ==
                        GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;  // As under GLX.
    const auto set = [&](bool hostile) {
        if (inverts) {
            glPixelStorei(GL_PACK_INVERT_MESA, hostile ? 1 : 0);
        }
        if (scales) {
            glPixelTransferf(GL_RED_BIAS, hostile ? 1 : 0);
        }
        (hostile ? glEnablei : glDisablei)(GL_SCISSOR_TEST, 1);
    };
    set(true);
    for (const TextureKind kind : {TextureKind::texture_2d, TextureKind::renderbuffer}) {
        const Texture texture = Texture::create(context, {kind, PixelFormat::r8, 3, 3}, options());
        put(texture.map(stream(), Access::overwrite), pattern(9, 1));
        EXPECT_EQ(get(texture.map(stream(), Access::read)), pattern(9, 1));
    }
    EXPECT_TRUE(!inverts || gl::get_integer(GL_PACK_INVERT_MESA) == 1);
    EXPECT_TRUE(!scales || gl::get_integer(GL_RED_BIAS) == 1);
    EXPECT_TRUE(glIsEnabledi(GL_SCISSOR_TEST, 1));
    set(false);
}

using Routes = GlTest;

TEST_F(Routes, FallBackToStagedWithOneWarningThatNamesBothDevices) {
    const gl::Context fresh = gl::Context::headless();
    const gl::CurrentScope current(fresh);
    const Variable disabled("LIGHTWELL_DISABLE", "import,host_mapping");
    for (int count = 0; count < 2; ++count) {
        const Buffer buffer = Buffer::create(fresh, 8);
        buffer.prepare(Stream::cpu());
        const RouteReport report = buffer.route_report();
        EXPECT_EQ(report.route, Route::staged);
        ASSERT_EQ(report.refused.size(), 1U);
        EXPECT_EQ(report.refused[0].reason, "LIGHTWELL_DISABLE lists host_mapping");
    }
    ASSERT_EQ(warnings->messages().size(), 1U);
    for (const std::string& words :
         {fresh.renderer(), device_name(Device::cpu()), std::string("take it out")}) {
        EXPECT_NE(warnings->messages()[0].find(words), std::string::npos) << words;
    }
    warnings.emplace();
}

TEST_F(Routes, ObeyStrictModeAndTheEnvironment) {
    const auto route_of = [&](const ShareOptions& options) {
        const Buffer buffer = Buffer::create(context, 8, options);
        buffer.prepare(Stream::cpu());
        return buffer.route();
    };
    const auto refused = [&](ErrorKind kind, const char* words, const ShareOptions& options = {}) {
        return fails_with(kind, words, [&] { route_of(options); });
    };
    const Variable route("LIGHTWELL_ROUTE", "staged");
    EXPECT_EQ(route_of({}), Route::staged);
    EXPECT_EQ(route_of({.route = Route::host_mapped}), Route::host_mapped);
    EXPECT_TRUE(refused(ErrorKind::unavailable, "strict mode", {.strict = true}));
    const Variable strict("LIGHTWELL_STRICT", "1");
    EXPECT_TRUE(refused(ErrorKind::unavailable, "strict mode"));
    const Variable for_cuda_only("LIGHTWELL_ROUTE", "imported");
    EXPECT_EQ(route_of({}), Route::host_mapped);
    const Variable unknown_capability("LIGHTWELL_DISABLE", "import,fast");
    EXPECT_TRUE(refused(ErrorKind::invalid_argument, "'fast'"));
    const Variable unknown_route("LIGHTWELL_ROUTE", "quick");
    EXPECT_TRUE(refused(ErrorKind::invalid_argument, "'quick'"));
    warnings.emplace();
}

TEST_F(Routes, SayWhyOneIsRefused) {
    EXPECT_FALSE(check_route(context, Stream::cpu(), Route::host_mapped));
    EXPECT_EQ(check_route(context, Stream::cpu(), Route::registered).value_or(Refusal{}).reason,
              "registered does not serve cpu");
    const Variable disabled("LIGHTWELL_DISABLE", "host_mapping");
    EXPECT_NE(check_route(context, Stream::cpu(), Route::host_mapped).value_or(Refusal{}).remedy,
              "");
}

TEST_F(Routes, StageABufferThatTheHostCanNeitherMapNorFill) {
    const gl::Object users(context, gl::ObjectKind::buffer);
    glBindBuffer(GL_ARRAY_BUFFER, users.name());
    glBufferStorage(GL_ARRAY_BUFFER, 50, pattern(50, 1).data(), 0);
    const Buffer buffer = Buffer::adopt(context, users.name());
    EXPECT_EQ(get(buffer.map({}, Access::read)), pattern(50, 1));
    put(buffer.map({}, Access::overwrite), pattern(50, 2));
    EXPECT_EQ(gl_get(users.name(), 50), pattern(50, 2));
    EXPECT_EQ(buffer.route(), Route::staged);
    EXPECT_TRUE(
        fails_with(ErrorKind::invalid_argument, "glBufferStorage", [&] { buffer.resize(9); }));
    warnings.emplace();
}

}  // namespace
}  // namespace lightwell::test
