#include <array>
#include <cstring>

#include "gl/object.hpp"
#include "share/contract.hpp"
#include "share/route/formats.hpp"

namespace lightwell::test {
namespace {

using share::Format;

constexpr std::array all_kinds{TextureKind::texture_2d, TextureKind::rectangle,
                               TextureKind::cube,       TextureKind::texture_3d,
                               TextureKind::array_2d,   TextureKind::renderbuffer};

class Textures : public ImageTest {
protected:
    /// Sends one layer of one level both ways by every means, and watches a neighbour.
    void exercise(TextureKind kind, const Format& format, int width) {
        const bool is_3d = kind == TextureKind::texture_3d;
        const bool has_layers = is_3d || kind == TextureKind::array_2d;
        const int level =
            kind == TextureKind::rectangle || kind == TextureKind::renderbuffer ? 0 : 1;
        const int height = kind == TextureKind::cube ? width : 5;
        const Texture texture = Texture::create(
            context,
            {kind, format.id, width << level, height << level, has_layers ? 6 : 1, level + 1},
            options());
        const SubImage part{level, texture.spec().depth > 1 ? 2 : 0};
        const SubImage neighbour{level, 0};
        const auto texels = [&](int seed) {
            return texel_pattern(format, std::int64_t{width} * height, seed);
        };
        const Dims shape{height, width, format.channels};
        const TransferOptions where{.level = level, .layer = part.layer};
        gl_put(texture, neighbour, texels(0));

        gl_put(texture, part, texels(queue().is_opencl() ? 2 : 1));
        if (!queue().is_opencl()) {  // Its arrays have no address for a transfer.
            const DeviceBytes result(queue(), texels(9));
            texture.read(result.view(format.dtype, shape), where);
            ASSERT_EQ(result.get(), texels(1));

            texture.write(DeviceBytes(queue(), texels(2)).view(format.dtype, shape), where);
            ASSERT_EQ(gl_get(texture, part), texels(2));
        }

        {
            const ImageMapping mapping =
                texture.map(stream(), Access::write, is_3d ? neighbour : part);
            Bytes mapped = get(mapping);
            const Bytes next = texels(3);
            const auto slice = mapped.end() - std::ssize(next);  // The last, of three, if 3D.
            ASSERT_EQ(Bytes(slice, mapped.end()), texels(2));
            std::ranges::copy(next, slice);
            put(mapping, mapped);
        }
        ASSERT_EQ(gl_get(texture, part), texels(3));
        ASSERT_EQ(gl_get(texture, neighbour), texels(part.layer > 0 ? 0 : 3));
        ASSERT_EQ(texture.route(), GetParam().route);
    }
};
LIGHTWELL_ON_EACH_OF(image_back_ends, Textures);

TEST_P(Textures, CarryEveryFormatOfEveryKindBothWays) {
    // The other back ends differ from these only in how their pixel buffer is shared.
    const std::string name = GetParam().name;
    const bool in_full = name == "cpu_mapped" || name == "cuda_registered";
    int pairs = 0;
    for (const Format& format : share::all_formats().first(30)) {
        for (const TextureKind kind : all_kinds) {
            for (const int width : {1, 3, 63, 257}) {
                SCOPED_TRACE(testing::Message()
                             << format.name << ", target " << std::hex << static_cast<int>(kind)
                             << std::dec << ", width " << width);
                if (in_full || width == (pairs / 6 % 2 == 0 ? 3 : 63)) {
                    ASSERT_NO_FATAL_FAILURE(exercise(kind, format, width));
                }
            }
            ++pairs;
        }
    }
    EXPECT_EQ(pairs, 180);
}

GLint level_parameter(const Texture& texture, GLenum name) {
    GLint value = 0;
    glGetTextureLevelParameteriv(texture.gl_name(), 0, name, &value);
    return value;
}

TEST_F(GlTest, TheFormatTableAgreesWithOpenGl) {
    for (const Format& format : share::all_formats().first(30)) {
        const Texture texture =
            Texture::create(context, {.format = format.id, .width = 1, .height = 1});
        const auto ask = [&](GLenum name) { return level_parameter(texture, name); };
        const GLint type = ask(GL_TEXTURE_RED_TYPE);
        EXPECT_TRUE(format.registers);
        EXPECT_EQ(ask(GL_TEXTURE_RED_SIZE), 8 * size_of(format.dtype)) << format.name;
        EXPECT_EQ(ask(GL_TEXTURE_GREEN_SIZE) > 0, format.channels > 1) << format.name;
        EXPECT_EQ(ask(GL_TEXTURE_ALPHA_SIZE) > 0, format.channels > 2) << format.name;
        EXPECT_EQ(type == GL_FLOAT, to_string(format.dtype).starts_with("float")) << format.name;
        EXPECT_EQ(type == GL_INT, to_string(format.dtype).starts_with("int")) << format.name;
        EXPECT_EQ(type == GL_INT || type == GL_UNSIGNED_INT, format.is_integer()) << format.name;
    }
}

TEST_P(Textures, ReachFormatsThatCudaCannotRegisterWithoutTheHost) {
    constexpr int width = 7;
    for (const Format& format : share::all_formats().subspan(30)) {
        if (format.is_legacy()) {
            continue;
        }
        SCOPED_TRACE(format.name);
        const Texture texture = make(format.id, width, 3);
        if (queue().is_opencl()) {
            if (!format.has_stencil()) {
                gl_put(texture, {}, texel_pattern(format, width * 3L, 1));
                EXPECT_EQ(get(texture.map(stream(), Access::read)), gl_get(texture));
            }
            continue;
        }
        std::vector<float> values(std::size_t{3} * width * format.channels);
        for (std::size_t index = 0; index < values.size(); ++index) {
            values[index] =
                static_cast<float>(index * 5 % 7 % 4) / (format.is_integer() ? 1.F : 3.F);
        }
        Bytes bytes(values.size() * sizeof(float));
        std::memcpy(bytes.data(), values.data(), bytes.size());
        const DeviceBytes source(queue(), bytes);
        const DeviceBytes result(queue(), Bytes(bytes.size()));
        const Dims shape{3, width, format.channels};
        if (format.has_stencil()) {
            EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "can only be read",
                                   [&] { texture.write(source.view(DType::float32, shape)); }));
            continue;
        }
        const Counters before = counters();
        texture.write(source.view(DType::float32, shape));
        texture.read(result.view(DType::float32, shape));
        EXPECT_EQ((counters() - before).host_bytes == 0,
                  queue().is_cuda() && GetParam().route != Route::staged);

        std::vector<float> found(values.size());
        std::memcpy(found.data(), result.get().data(), bytes.size());
        for (std::size_t index = 0; index < values.size(); ++index) {
            ASSERT_NEAR(found[index], values[index], 0.02) << index;
        }
        EXPECT_EQ(get(texture.map(stream(), Access::read)), gl_get(texture));
    }
}

TEST_P(Textures, AdoptTheUsersHoweverTheyWereMade) {
    enum Making : std::uint8_t { unsized, immutable, unsampled_levels, hidden_base, mipmapped };
    for (const Making making : {unsized, immutable, unsampled_levels, hidden_base, mipmapped}) {
        SCOPED_TRACE(static_cast<int>(making));
        const gl::Object users(context, gl::ObjectKind::texture);
        glBindTexture(GL_TEXTURE_2D, users.name());
        const int levels = making == unsized ? 1 : making == mipmapped ? 4 : 2;
        if (making == immutable) {
            glTexStorage2D(GL_TEXTURE_2D, levels, GL_RGBA8, 10, 6);
        }
        for (int level = 0; level < std::min(levels, 2) && making != immutable; ++level) {
            glTexImage2D(GL_TEXTURE_2D, level, making == unsized ? GL_RGBA : GL_RGBA8, 10 >> level,
                         6 >> level, 0, GL_BGRA, GL_UNSIGNED_BYTE, nullptr);
        }
        if (making == mipmapped) {
            glGenerateMipmap(GL_TEXTURE_2D);
        } else if (making == unsampled_levels) {
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        } else if (making == hidden_base) {
            glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
        }
        const Texture texture =
            Texture::adopt(context, users.name(), TextureKind::texture_2d, options());
        EXPECT_EQ(texture.spec(), (TextureSpec{.width = 10, .height = 6, .levels = levels}));
        for (int level = 0; level < std::min(levels, 2); ++level) {
            const Bytes bytes = pattern(240 >> (2 * level), making + level);
            put(texture.map(stream(), Access::overwrite, {level}), bytes);
            Bytes found(bytes.size());
            glGetTexImage(GL_TEXTURE_2D, level, GL_RGBA, GL_UNSIGNED_BYTE, found.data());
            EXPECT_EQ(found, bytes);
        }
    }
}

TEST_P(Textures, ResizeUnderTheSameName) {
    const Texture texture =
        Texture::create(context, {.width = 16, .height = 16, .levels = 4}, options());
    const GLuint name = texture.gl_name();
    for (const int width : {33, 2, 101}) {
        texture.resize(width, 3);
        put(texture.map(stream(), Access::overwrite), pattern(width * 12L, width));
        EXPECT_EQ(gl_get(texture), pattern(width * 12L, width));
    }
    EXPECT_EQ(texture.gl_name(), name);
    EXPECT_EQ(texture.spec().levels, 4);
}

TEST_P(Textures, CrossWithBuffersInOneHandoff) {
    Batch batch;
    std::vector<Buffer> buffers;
    for (int index = 0; index < 16; ++index) {
        // Every fourth takes its own best route, so that routes are mixed.
        buffers.push_back(
            Buffer::create(context, 100 + index, index % 4 == 3 ? ShareOptions{} : options()));
        EXPECT_EQ(batch.add(buffers.back(), Access::write), index);
    }
    const Texture texture = make(PixelFormat::rg8, 9, 4);
    const int image = batch.add(texture, Access::overwrite);
    for (int round = 0; round < 3; ++round) {
        for (const Buffer& buffer : buffers) {
            gl_put(buffer.gl_name(), pattern(buffer.size(), round));
        }
        const Counters before = counters();
        BatchMapping mapping = batch.map(stream());
        for (int index = 0; index < 16; ++index) {
            EXPECT_EQ(get(mapping.buffer(index)), pattern(100 + index, round));
            put(mapping.buffer(index), pattern(100 + index, round + index));
        }
        put(mapping.image(image), pattern(72, round));
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "no buffer at index 16",
                               [&] { (void)mapping.buffer(image); }));
        mapping.unmap();
        EXPECT_EQ((counters() - before).handoffs, 1U);
        for (int index = 0; index < 16; ++index) {
            EXPECT_EQ(gl_get(buffers[index].gl_name(), 100 + index),
                      pattern(100 + index, round + index));
        }
        EXPECT_EQ(gl_get(texture), pattern(72, round));
    }
    const ImageMapping alone = texture.map(stream(), Access::read);
    EXPECT_TRUE(breaks(Rule::already_mapped, "texture", [&] { return batch.map(stream()); }));
    EXPECT_FALSE(buffers.front().is_mapped());
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "in the batch already",
                           [&] { batch.add(texture, Access::read); }));
    warnings.emplace();  // Beside a software OpenGL, the best route is staged.
}

TEST_P(Textures, PingPongBetweenTwo) {
    PingPong pair = PingPong::create(
        context, {.format = PixelFormat::r8ui, .width = 5, .height = 3}, options());
    for (const int width : {5, 11}) {
        pair.resize(width, 3);
        gl_put(pair.front(), {}, Bytes(width * 3L, 7));
        for (int count = 0; count < 5; ++count) {
            const StepMapping step = pair.step(stream());
            Bytes state = get(step.source());
            state.at(count) = static_cast<std::uint8_t>(state.at(count) + count);
            put(step.target(), state);
        }
        Bytes expected{7, 8, 9, 10, 11};
        expected.resize(width * 3L, 7);
        EXPECT_EQ(gl_get(pair.front()), expected);
    }
}

class LegacyTextures : public Textures {};
LIGHTWELL_IN_PROFILE(compatibility, image_back_ends, LegacyTextures);

TEST_P(LegacyTextures, CarryEveryFormatBothWays) {
    std::size_t count = 0;
    for (const Format& format : share::all_formats()) {
        if (format.is_legacy()) {
            // Each type meets four kinds, and each base format all five.
            const TextureKind kind = all_kinds.at((count + count / 10) % 5);
            SCOPED_TRACE(testing::Message()
                         << format.name << ", target " << std::hex << static_cast<int>(kind));
            exercise(kind, format, 7);
            ++count;
        }
    }
    EXPECT_EQ(count, 40U);
}

TEST_P(LegacyTextures, AreAdoptedUnsized) {
    using enum PixelFormat;
    for (const auto& [unsized, sized] : {std::pair{GL_LUMINANCE, luminance8},
                                         {1, luminance8},
                                         {GL_LUMINANCE_ALPHA, luminance_alpha8},
                                         {2, luminance_alpha8},
                                         {GL_ALPHA, alpha8},
                                         {GL_INTENSITY, intensity8}}) {
        SCOPED_TRACE(unsized);
        const Format& format = share::format_of(sized);
        const gl::Object users(context, gl::ObjectKind::texture);
        glBindTexture(GL_TEXTURE_2D, users.name());
        glTexImage2D(GL_TEXTURE_2D, 0, unsized, 8, 3, 0, format.gl_format, GL_UNSIGNED_BYTE,
                     texel_pattern(format, 24, 1).data());
        const Texture texture =
            Texture::adopt(context, users.name(), TextureKind::texture_2d, options());
        EXPECT_EQ(texture.spec().format, sized);
        EXPECT_EQ(get(texture.map(stream(), Access::read)), texel_pattern(format, 24, 1));
        put(texture.map(stream(), Access::overwrite), texel_pattern(format, 24, 2));
        EXPECT_EQ(gl_get(texture), texel_pattern(format, 24, 2));
    }
}

struct LegacyFormats : GlTest {
    LegacyFormats() : GlTest(Profile::compatibility) {}
};

TEST_F(LegacyFormats, AgreeWithOpenGl) {
    for (const Format& format : share::all_formats()) {
        if (!format.is_legacy()) {
            continue;
        }
        SCOPED_TRACE(format.name);
        const Texture texture =
            Texture::create(context, {.format = format.id, .width = 1, .height = 1});
        const auto ask = [&](GLenum name) { return level_parameter(texture, name); };
        const auto bits_if = [&](const char* word) {
            return format.name.find(word) != std::string_view::npos ? 8 * size_of(format.dtype) : 0;
        };
        EXPECT_EQ(ask(GL_TEXTURE_LUMINANCE_SIZE), bits_if("luminance"));
        EXPECT_EQ(ask(GL_TEXTURE_ALPHA_SIZE), bits_if("alpha"));
        EXPECT_EQ(ask(GL_TEXTURE_INTENSITY_SIZE), bits_if("intensity"));
        const GLint type = ask(bits_if("alpha") != 0       ? GL_TEXTURE_ALPHA_TYPE
                               : bits_if("luminance") != 0 ? GL_TEXTURE_LUMINANCE_TYPE
                                                           : GL_TEXTURE_INTENSITY_TYPE);
        EXPECT_EQ(type == GL_FLOAT, to_string(format.dtype).starts_with("float"));
        EXPECT_EQ(type == GL_INT, to_string(format.dtype).starts_with("int"));
        EXPECT_EQ(type == GL_INT || type == GL_UNSIGNED_INT, format.is_integer());
        EXPECT_EQ(pixel_format_named(format.name), format.id);
    }
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "only a texture", [&] {
        (void)Texture::create(context, {TextureKind::renderbuffer, PixelFormat::alpha8, 1, 1});
    }));
}

TEST_F(LegacyFormats, ConvertColoursAsASamplerDoes) {
    struct Case {
        PixelFormat format;
        std::array<Bytes, 4> stored;  ///< From the first 1 to 4 of 10, 20, 30 and 40.
        std::array<Bytes, 4> read;    ///< Into 1 to 4 channels, after the last of those.
    };
    for (const Case& each : {Case{PixelFormat::luminance8,
                                  {{{10}, {10}, {10}, {10}}},
                                  {{{10}, {10, 255}, {10, 10, 10}, {10, 10, 10, 255}}}},
                             Case{PixelFormat::intensity8,
                                  {{{10}, {10}, {10}, {10}}},
                                  {{{10}, {10, 10}, {10, 10, 10}, {10, 10, 10, 10}}}},
                             Case{PixelFormat::alpha8,
                                  {{{10}, {20}, {255}, {40}}},
                                  {{{40}, {0, 40}, {0, 0, 0}, {0, 0, 0, 40}}}},
                             Case{PixelFormat::luminance_alpha8,
                                  {{{10, 255}, {10, 20}, {10, 255}, {10, 40}}},
                                  {{{10}, {10, 40}, {10, 10, 10}, {10, 10, 10, 40}}}}}) {
        SCOPED_TRACE(to_string(each.format));
        const Texture texture =
            Texture::create(context, {.format = each.format, .width = 1, .height = 1});
        const Bytes colour{10, 20, 30, 40};
        for (int count = 1; count <= 4; ++count) {
            texture.write({colour.data(), DType::uint8, {1, 1, count}});
            EXPECT_EQ(gl_get(texture), each.stored.at(count - 1));
        }
        for (int count = 1; count <= 4; ++count) {
            Bytes found(count);
            texture.read({found.data(), DType::uint8, {1, 1, count}});
            EXPECT_EQ(found, each.read.at(count - 1));
        }
    }
}

TEST_F(GlTest, BadTexturesAreRefused) {
    const auto refuses = [&](ErrorKind kind, const char* words, const TextureSpec& spec) {
        return fails_with(kind, words, [&] { (void)Texture::create(context, spec); });
    };
    constexpr ErrorKind invalid = ErrorKind::invalid_argument;
    EXPECT_TRUE(refuses(invalid, "empty", {}));
    EXPECT_TRUE(refuses(invalid, "square", {.kind = TextureKind::cube, .width = 2, .height = 3}));
    EXPECT_TRUE(refuses(invalid, "1 to 2 levels", {.width = 2, .height = 3, .levels = 3}));
    EXPECT_TRUE(refuses(invalid, "cannot be shared", {.kind = TextureKind{GL_TEXTURE_1D}}));
    EXPECT_TRUE(refuses(ErrorKind::too_large, "limit", {.width = 1 << 30, .height = 1 << 30}));

    const Texture flat = Texture::create(context, {.width = 2, .height = 2});
    const auto adopt = [&](GLuint name, TextureKind kind) {
        return [&, name, kind] { (void)Texture::adopt(context, name, kind); };
    };
    EXPECT_TRUE(fails_with(invalid, "another kind", adopt(flat.gl_name(), TextureKind::cube)));
    EXPECT_TRUE(fails_with(invalid, "none of that name", adopt(987'654, TextureKind::texture_2d)));
    const gl::Object samples(context, gl::ObjectKind::renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, samples.name());
    EXPECT_TRUE(
        fails_with(invalid, "no storage", adopt(samples.name(), TextureKind::renderbuffer)));
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, 4, 4);
    EXPECT_TRUE(
        fails_with(invalid, "multisampled", adopt(samples.name(), TextureKind::renderbuffer)));
    EXPECT_TRUE(fails_with(invalid, "no level 1", [&] { (void)flat.map({}, Access::read, {1}); }));
    EXPECT_TRUE(fails_with(invalid, "no CUDA array",
                           [&] { (void)flat.map({}, Access::read).cuda_array(); }));
}

}  // namespace
}  // namespace lightwell::test
