// Textures, framebuffers, rings and the doctor in OpenGL ES. buffer_test.cpp has its buffers.

#include <algorithm>
#include <array>
#include <cstring>

#include "gl/features.hpp"
#include "gl/guards.hpp"
#include "gl/object.hpp"
#include "gl/program.hpp"
#include "share/contract.hpp"
#include "share/numbered_pixels.hpp"

namespace lightwell::test {
namespace {

using share::Format;

bool is_offered(const Format& format) {
    if (format.is_legacy()) {
        return format.dtype == DType::uint8 && !format.is_integer() &&
               format.meaning != share::Meaning::intensity;
    }
    const bool is_norm16 = size_of(format.dtype) == 2 && format.dtype != DType::float16 &&
                           !format.is_integer() && !format.is_depth() &&
                           format.id != PixelFormat::rgb10_a2;
    return format.id != PixelFormat::depth_component32 &&
           (!is_norm16 || epoxy_has_gl_extension("GL_EXT_texture_norm16"));
}

/// Whether a mapping has other bits than the texture.
bool is_packed(const Format& format) {
    return format.is_depth() || format.id == PixelFormat::rgb10_a2 ||
           format.id == PixelFormat::r11f_g11f_b10f;
}

/// Leaves out the unused fourth channel.
Bytes used_channels(const Format& format, const Bytes& texels) {
    Bytes used;
    for (auto texel = texels.begin(); texel != texels.end(); texel += format.texel_bytes()) {
        used.insert(used.end(), texel, texel + format.channels * size_of(format.dtype));
    }
    return used;
}

Bytes exact_pattern(const Format& format, int texels, int seed) {
    Bytes bytes = texel_pattern(format, texels, seed);
    if (format.name.ends_with("snorm")) {  // Its two lowest values are both -1.
        std::ranges::replace(bytes, 0x80, 0x81);
    }
    return bytes;
}

/// Through OpenGL ES alone.
void es_put(const Texture& texture, SubImage part, const Bytes& texels) {
    const Format& format = share::format_of(texture.spec().format);
    gl_upload(texture, part, format.es_layout(), used_channels(format, texels));
}

class EsImages : public ImageTest {
protected:
    /// The others differ from these only in how their pixel buffer is shared.
    static bool in_full() {
        const std::string_view name = GetParam().name;
        return name == "cpu_mapped" || name == "cuda_registered" || name == "cuda_pixel_buffer";
    }

    /// What OpenGL uploads proves the reads, and they then prove the writes.
    void exercise(TextureKind kind, const Format& format) {
        constexpr int width = 7;
        const bool is_3d = kind == TextureKind::texture_3d;
        const int height = kind == TextureKind::cube ? width : 5;
        const int depth = kind == TextureKind::texture_2d ? 1 : 6;
        const int layers = is_3d ? depth / 2 : depth;
        const Texture texture =
            Texture::create(context, {kind, format.id, 2 * width, 2 * height, depth, 2}, options());
        const auto texels = [&](int seed) { return exact_pattern(format, width * height, seed); };
        const auto all_layers = [&](int seed) {
            Bytes all;
            for (int layer = 0; layer < layers; ++layer) {
                std::ranges::copy(texels(seed + layer), std::back_inserter(all));
            }
            return all;
        };
        const auto mapped = [&] {
            Bytes all;
            for (int layer = 0; layer < (is_3d ? 1 : layers); ++layer) {
                std::ranges::copy(get(texture.map(stream(), Access::read, {1, layer})),
                                  std::back_inserter(all));
            }
            return used_channels(format, all);
        };
        for (int layer = 0; layer < layers; ++layer) {
            es_put(texture, {1, layer}, texels(layer));
        }
        ASSERT_EQ(mapped(), used_channels(format, all_layers(0)));
        for (int layer = is_3d ? 0 : layers - 1; layer >= 0; --layer) {
            put(texture.map(stream(), Access::overwrite, {1, layer}),
                is_3d ? all_layers(10) : texels(10 + layer));
        }
        ASSERT_EQ(mapped(), used_channels(format, all_layers(10)));
        ASSERT_EQ(texture.route(), GetParam().route);
    }
};
LIGHTWELL_IN_PROFILE(es, image_back_ends, EsImages);

TEST_P(EsImages, CarryEveryFormatBothWays) {
    int count = 0;
    for (const Format& format : share::all_formats()) {
        if (is_offered(format) && !is_packed(format) && (in_full() || count % 8 == 0)) {
            SCOPED_TRACE(format.name);
            exercise(TextureKind::texture_2d, format);
        }
        ++count;
    }
}

TEST_P(EsImages, CarryEveryKindBothWays) {
    for (const TextureKind kind :
         {TextureKind::cube, TextureKind::array_2d, TextureKind::texture_3d}) {
        // A framebuffer reads the first, and a shader both reads and repacks the second.
        for (const PixelFormat format : {PixelFormat::rgba8, PixelFormat::rgb8ui}) {
            SCOPED_TRACE(testing::Message()
                         << to_string(format) << ", target " << std::hex << static_cast<int>(kind));
            exercise(kind, share::format_of(format));
        }
    }
    using enum PixelFormat;
    const bool renders_snorm = epoxy_has_gl_extension("GL_EXT_render_snorm");
    for (const PixelFormat id : {srgb8_alpha8, rg16ui, rgb8, renders_snorm ? rg8_snorm : rg8}) {
        const Format& format = share::format_of(id);
        SCOPED_TRACE(format.name);
        const Texture renderbuffer =
            Texture::create(context, {TextureKind::renderbuffer, id, 7, 5}, options());
        put(renderbuffer.map(stream(), Access::overwrite), exact_pattern(format, 35, 1));
        EXPECT_EQ(used_channels(format, get(renderbuffer.map(stream(), Access::read))),
                  used_channels(format, exact_pattern(format, 35, 1)));
    }
}

TEST_P(EsImages, FeedARing) {
    Ring ring = Ring::create(context, 1001, {.share = options()});
    for (int number = 0; number < 8; ++number) {
        put(ring.acquire(stream()), pattern(1001, number));
        EXPECT_EQ(gl_get(ring.take_next().gl_name(), 1001), pattern(1001, number));
    }
}

using EsTransfers = ImageTest;
LIGHTWELL_IN_PROFILE(es, transfer_back_ends, EsTransfers);

std::vector<float> floats_in(const DeviceBytes& array) {
    const Bytes bytes = array.get();
    std::vector<float> values(bytes.size() / sizeof(float));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

TEST_P(EsTransfers, KeepThePackedFormatsValuesInARectangle) {
    for (const Format& format : share::all_formats()) {
        if (!is_offered(format) || !is_packed(format) || format.has_stencil()) {
            continue;
        }
        SCOPED_TRACE(format.name);
        const Texture texture = make(format.id, 7, 5);
        const Dims shape{2, 3, format.channels};
        const TransferOptions where{.at = TexelOffset{4, 1}};
        Bytes thirds(std::size_t{6} * format.channels);
        for (std::size_t index = 0; index < thirds.size(); ++index) {
            thirds[index] = static_cast<std::uint8_t>(index * 5 % 7 % 4 * 85);
        }
        texture.write(DeviceBytes(queue(), thirds).view(DType::uint8, shape), where);
        const DeviceBytes result(queue(), Bytes(thirds.size() * sizeof(float)));
        texture.read(result.view(DType::float32, shape), where);
        const std::vector<float> found = floats_in(result);
        const double tolerance = format.id == PixelFormat::r11f_g11f_b10f ? 0.02 : 1e-4;
        for (std::size_t index = 0; index < thirds.size(); ++index) {
            ASSERT_NEAR(found[index], thirds[index] / 255.0, tolerance) << index;
        }
    }
}

TEST_P(EsTransfers, ReadAFramebuffersColourAndDepth) {
    using enum PixelFormat;
    FramebufferReader reader(context, options());
    for (const auto& [colour_format, depth_format] : {std::pair{rgba8, depth24_stencil8},
                                                      {r8, depth_component16},
                                                      {rgb10_a2, depth_component24},
                                                      {rgba16f, depth_component32f}}) {
        SCOPED_TRACE(to_string(colour_format));
        const auto renderbuffer = [&](PixelFormat format) {
            return Texture::create(context, {TextureKind::renderbuffer, format, 7, 4}, options());
        };
        const Texture colour = renderbuffer(colour_format);
        const Texture depth = renderbuffer(depth_format);
        const gl::Object framebuffer(context, gl::ObjectKind::framebuffer);
        {
            const gl::Bound bound(GL_DRAW_FRAMEBUFFER, framebuffer.name());
            glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                      colour.gl_name());
            glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                      depth.gl_name());
            draw_numbered_pixels();
        }
        const DeviceBytes corner(queue(), Bytes(4));
        const MutableArrayView view = corner.view(DType::uint8, {2, 2});
        reader.read_color(framebuffer.name(), view, {.at = TexelOffset{5, 2}});
        EXPECT_EQ(corner.get(), (Bytes{19, 20, 26, 27}));
        reader.read_depth(framebuffer.name(), view, {.at = TexelOffset{4, 1}});
        EXPECT_EQ(corner.get(), (Bytes{11, 12, 18, 19}));
        depth.read(view, {.at = TexelOffset{1, 0}});
        EXPECT_EQ(corner.get(), (Bytes{1, 2, 8, 9}));
    }
}

struct Es : GlTest {
    Es() : GlTest(Profile::es) {}

    [[nodiscard]] Texture needs_the_shader() const {
        return Texture::create(context, {.format = PixelFormat::rgb8ui, .width = 3, .height = 2});
    }
};

TEST_F(Es, AdoptsTheUsersTextureIfItCanMeasureIt) {
    const gl::Object users(context, gl::ObjectKind::texture);
    const gl::Bound bound(GL_TEXTURE_2D, users.name());
    const auto adopt = [&] { return Texture::adopt(context, users.name()); };
    const Bytes bytes = pattern(96, 1);
    for (const GLenum format : {GL_RGBA, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_ALPHA}) {
        glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), 8, 3, 0, format,
                     GL_UNSIGNED_BYTE, bytes.data());
        if (!gl::describes_textures()) {
            EXPECT_TRUE(fails_with(ErrorKind::unavailable, "3.1 or later", adopt));
            return;
        }
        const Bytes found = get(adopt().map({}, Access::read));
        EXPECT_EQ(found.size(), format == GL_RGBA ? 96U : format == GL_LUMINANCE_ALPHA ? 48U : 24U);
        EXPECT_TRUE(std::equal(found.begin(), found.end(), bytes.begin())) << format;
    }
    if (epoxy_has_gl_extension("GL_OES_texture_float")) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 3, 0, GL_RGBA, GL_FLOAT, nullptr);
        EXPECT_EQ(adopt().spec().format, PixelFormat::rgba32f);
    }
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 3, 0, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, nullptr);
    GLint bits = 0;
    glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_RED_SIZE, &bits);
    if (bits == 8) {  // A driver may widen it.
        EXPECT_EQ(adopt().spec().format, PixelFormat::rgba8);
    } else {
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "fewer than 8 bits", adopt));
    }
}

TEST_F(Es, ReadsAFramebufferOfATextureIfItCanMeasureIt) {
    const Texture texture = Texture::create(context, {.width = 1, .height = 1});
    texture.resize(3, 2);
    put(texture.map({}, Access::overwrite), pattern(24, 1));
    const gl::Object framebuffer(context, gl::ObjectKind::framebuffer);
    const gl::Bound bound(GL_READ_FRAMEBUFFER, framebuffer.name());
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           texture.gl_name(), 0);
    Bytes found(24);
    const auto read = [&] {
        FramebufferReader(context).read_color(framebuffer.name(),
                                              {found.data(), DType::uint8, {2, 3, 4}});
    };
    if (gl::describes_textures()) {
        read();
        EXPECT_EQ(found, pattern(24, 1));
    } else {
        EXPECT_TRUE(fails_with(ErrorKind::unavailable, "3.1 or later", read));
    }
}

TEST_F(Es, ReadsTheWindowOrNamesItsLack) {
    FramebufferReader reader(context);
    Bytes pixel(3);
    const TransferOptions corner{.at = TexelOffset{63, 47}};
    const auto read = [&] {
        reader.read_color(0, {pixel.data(), DType::uint8, {1, 1, 3}}, corner);
    };
    if (context.api() == gl::Api::egl) {
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "no window", read));
        return;
    }
    glClearColor(0.2F, 0.4F, 0.6F, 1);
    glClearDepthf(0.8F);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    read();
    EXPECT_EQ(pixel, (Bytes{51, 102, 153}));
    reader.read_depth(0, {pixel.data(), DType::uint8, {1, 1}}, corner);
    EXPECT_EQ(pixel[0], 204);
}

TEST_F(Es, RefusesWhatItLacks) {
    const auto refuses = [&](const char* words, TextureKind kind, PixelFormat format) {
        return fails_with(ErrorKind::invalid_argument, words, [&] {
            (void)Texture::create(context, {kind, format, 2, 2});
        });
    };
    EXPECT_TRUE(refuses("no rectangle", TextureKind::rectangle, PixelFormat::rgba8));
    EXPECT_TRUE(refuses("does not offer", TextureKind::texture_2d, PixelFormat::intensity8));
    EXPECT_TRUE(refuses("does not offer", TextureKind::renderbuffer, PixelFormat::rgb32ui));
}

TEST_F(Es, LeavesTheUsersStateAndErrorsAsTheyWere) {
    const Texture texture = needs_the_shader();
    const gl::Object program =
        gl::make_program(context, "#version 300 es\nvoid main() { gl_Position = vec4(0); }",
                         "#version 300 es\nvoid main() {}");
    const gl::Object vertices(context, gl::ObjectKind::vertex_array);
    const UsersBuffer buffer(Bytes(4));
    GLuint sampler = 0;
    glGenSamplers(1, &sampler);
    glActiveTexture(GL_TEXTURE3);
    {
        const gl::Bound in_use(GL_PROGRAM, program.name());
        const gl::Bound attributes(GL_VERTEX_ARRAY, vertices.name());
        const gl::Bound filters(GL_SAMPLER, sampler);  // They would leave the texture incomplete.
        const gl::Bound output(GL_TRANSFORM_FEEDBACK_BUFFER, buffer.name);
        const gl::Bound bound(GL_TEXTURE_2D, texture.gl_name());
        const gl::PixelStore pack(gl::PixelDirection::pack, buffer.name, 77);
        const gl::PixelStore unpack(gl::PixelDirection::unpack, buffer.name, 99, 6);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_R, GL_BLUE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 2);
        const auto state = [&] {
            std::vector<GLint> values;
            for (const GLenum name :
                 {GL_CURRENT_PROGRAM, GL_VERTEX_ARRAY_BINDING, GL_SAMPLER_BINDING,
                  GL_ACTIVE_TEXTURE, GL_TRANSFORM_FEEDBACK_BINDING,
                  GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_TEXTURE_BINDING_2D,
                  GL_RENDERBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING, GL_DRAW_FRAMEBUFFER_BINDING,
                  GL_RASTERIZER_DISCARD, GL_PACK_ROW_LENGTH, GL_UNPACK_ROW_LENGTH,
                  GL_UNPACK_IMAGE_HEIGHT, GL_PIXEL_PACK_BUFFER_BINDING,
                  GL_PIXEL_UNPACK_BUFFER_BINDING}) {
                values.push_back(gl::get_integer(name));
            }
            for (const GLenum name :
                 {GL_TEXTURE_SWIZZLE_R, GL_TEXTURE_MIN_FILTER, GL_TEXTURE_BASE_LEVEL}) {
                glGetTexParameteriv(GL_TEXTURE_2D, name, &values.emplace_back());
            }
            return values;
        };
        const std::vector<GLint> before = state();
        glLineWidth(-1);
        Bytes texels = pattern(18, 1);
        texture.write({texels.data(), DType::uint8, {2, 3, 3}});
        texels.assign(18, 0);
        texture.read({texels.data(), DType::uint8, {2, 3, 3}});
        EXPECT_EQ(texels, pattern(18, 1));
        EXPECT_EQ(glGetError(), GL_INVALID_VALUE);
        EXPECT_EQ(state(), before);
    }
    glActiveTexture(GL_TEXTURE0);
    glDeleteSamplers(1, &sampler);
}

TEST_F(Es, KeepsAProgramThatWaitsToBeDeleted) {
    const Texture texture = needs_the_shader();
    gl::Object program =
        gl::make_program(context, "#version 300 es\nvoid main() { gl_Position = vec4(0); }",
                         "#version 300 es\nvoid main() {}");
    const GLuint name = program.name();
    const gl::Bound in_use(GL_PROGRAM, name);
    program = {};
    EXPECT_TRUE(fails_with(ErrorKind::misuse, "waits to be deleted",
                           [&] { (void)texture.map({}, Access::read); }));
    EXPECT_TRUE(glIsProgram(name));
}

/// A shadow needs memory to export. Mesa's software renderer pins memory in OpenGL ES too, but does
/// not list the extension there, so it takes the place of the first.
class EsShadows : public Es {
protected:
    void SetUp() override {
        Es::SetUp();
        (void)glGetStringi(GL_EXTENSIONS, 0);  // Makes libepoxy find the function.
        real = epoxy_glGetStringi;
        if (context.cuda_device()) {
            return;
        }
        glBindBuffer(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, 0);
        if (glGetError() != GL_NO_ERROR) {
            GTEST_SKIP() << "this OpenGL ES lacks GL_AMD_pinned_memory";
        }
        epoxy_glGetStringi = [](GLenum name, GLuint index) {
            return index == 0 ? reinterpret_cast<const GLubyte*>("GL_AMD_pinned_memory")
                              : real(name, index);
        };
    }

    void TearDown() override {
        epoxy_glGetStringi = real;
        Es::TearDown();
    }

    /// Returns what the shadow held, and gives OpenGL `next` through it.
    [[nodiscard]] Bytes exchange(GLenum target, GLuint name, int level, const Bytes& next) const {
        const Export exported =
            Export::of(context, target, name, {.level = level, .allow_shadow = true});
        EXPECT_EQ(exported.layout().size, std::ssize(next));
        const auto memory = ImportedMemory::open(exported.descriptor().get(), exported.layout(),
                                                 context.cuda_device() ? Stream::cuda() : Stream{});
        const core::Queue queue = core::Queue::on(memory.device());
        Bytes old(next.size());
        core::download(queue, old.data(), memory.data(), std::ssize(old));
        core::upload(queue, memory.data(), next.data(), std::ssize(next));
        queue.synchronize();
        exported.flush({FlushDirection::to_gl});
        return old;
    }

private:
    static inline PFNGLGETSTRINGIPROC real = nullptr;
};

TEST_F(EsShadows, CarryAFaceBothWays) {
    // A framebuffer reads the first, and a shader the second.
    for (const PixelFormat format : {PixelFormat::rgba8, PixelFormat::luminance_alpha8}) {
        const Texture cube = Texture::create(context, {TextureKind::cube, format, 6, 6, 6, 2});
        const std::int64_t size = 9 * share::format_of(format).texel_bytes();
        es_put(cube, {1, 4}, pattern(size, 1));
        EXPECT_EQ(exchange(GL_TEXTURE_CUBE_MAP_POSITIVE_Z, cube.gl_name(), 1, pattern(size, 2)),
                  pattern(size, 1));
        EXPECT_EQ(get(cube.map({}, Access::read, {1, 4})), pattern(size, 2));
    }
}

TEST_F(EsShadows, HoldAnUnsizedFormatAsItIsStored) {
    const Format& format = share::format_of(PixelFormat::rgba32f);
    const gl::Object users(context, gl::ObjectKind::texture);
    const gl::Bound bound(GL_TEXTURE_2D, users.name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 3, 2, 0, GL_RGBA, GL_FLOAT,
                 texel_pattern(format, 6, 1).data());
    EXPECT_EQ(exchange(GL_TEXTURE_2D, users.name(), 0, texel_pattern(format, 6, 2)),
              texel_pattern(format, 6, 1));
    EXPECT_EQ(get(Texture::adopt(context, users.name()).map({}, Access::read)),
              texel_pattern(format, 6, 2));
}

TEST_F(Es, ExportsATextureWhereItHasMemoryForAShadow) {
    const Texture texture = Texture::create(context, {.width = 3, .height = 2});
    const auto make = [&] { return Export::of(texture, {.allow_shadow = true}); };
    EXPECT_TRUE(context.cuda_device() ? testing::AssertionResult(make().is_shadow())
                                      : fails_with(ErrorKind::unavailable, "texture", make));
}

TEST_F(Es, PassesTheDoctor) {
    const Diagnosis diagnosis = diagnose(context);
    for (const DeviceDiagnosis& device : diagnosis.devices) {
        EXPECT_TRUE(device.opengl.ok()) << device.opengl.detail;
        EXPECT_FALSE(device.trials.empty());
        for (const Trial& trial : device.trials) {
            EXPECT_TRUE(trial.automatic ? trial.finding.ok()
                                        : trial.finding.status != Finding::Status::failed)
                << device.name << ", " << trial.object << ": " << trial.finding.detail;
        }
    }
    warnings.emplace();  // Beside a software OpenGL, a GPU's best route is staged.
}

}  // namespace
}  // namespace lightwell::test
