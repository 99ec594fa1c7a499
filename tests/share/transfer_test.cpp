#include <algorithm>
#include <array>
#include <cstring>

#include "gl/guards.hpp"
#include "gl/object.hpp"
#include "share/contract.hpp"
#include "share/numbered_pixels.hpp"

namespace lightwell::test {
namespace {

using Transfers = ImageTest;
LIGHTWELL_ON_EACH_OF(transfer_back_ends, Transfers);

template <class T>
Bytes bytes_of(const std::vector<T>& values) {
    Bytes bytes(values.size() * sizeof(T));
    std::memcpy(bytes.data(), values.data(), bytes.size());
    return bytes;
}

TEST_P(Transfers, NeverSkewAPitchedThreeChannelFrame) {
    struct Frame {
        DType dtype;
        int width;
        std::int64_t pitch;
        Bytes alpha;
    };
    for (const Frame& frame :
         {Frame{DType::uint8, 333, 1024, {255}}, Frame{DType::uint8, 333, 1001, {255}},
          Frame{DType::float32, 41, 512, bytes_of<float>({1})}}) {
        const std::int64_t size = size_of(frame.dtype);
        Bytes pixels = pattern(7 * frame.pitch, 1);
        for (std::uint8_t& byte : pixels) {
            byte = static_cast<std::uint8_t>(byte % 64 + 1);  // No NaN, and no subnormal.
        }
        const DeviceBytes source(queue(), pixels);
        const Texture texture = Texture::from_array(
            context, source.view(frame.dtype, {7, frame.width, 3}, {frame.pitch, 3 * size, size}),
            {}, options());
        Bytes expected;
        for (std::int64_t index = 0; index < 7L * frame.width; ++index) {
            const auto pixel =
                pixels.begin() + index / frame.width * frame.pitch + index % frame.width * 3 * size;
            expected.insert(expected.end(), pixel, pixel + 3 * size);
            expected.insert(expected.end(), frame.alpha.begin(), frame.alpha.end());
        }
        EXPECT_EQ(gl_get(texture), expected);
    }
}

TEST_P(Transfers, IgnoreTheStrideOfAnAxisOfOne) {
    const DeviceBytes row(queue(), pattern(5, 1));
    const MutableArrayView view = row.view(DType::uint8, {1, 5}, {std::int64_t{1} << 62, 1});
    EXPECT_EQ(gl_get(Texture::from_array(context, view, {.flip = true}, options())), pattern(5, 1));
}

TEST_P(Transfers, RoundAndSaturateAsNumPyDoes) {
    // np.float32([...]).astype(np.float16).view(np.uint16), and np.rint(np.clip(x, 0, 1) * 255)
    const DeviceBytes source(
        queue(), bytes_of<float>({0.1F, 0.5F, -2, 65519, 65520, 6e-8F, 1.00048828125F, 0.998F}));
    const Texture halves = make(PixelFormat::r16f, 8, 1);
    halves.write(source.view(DType::float32, {1, 8}));
    EXPECT_EQ(gl_get(halves),
              bytes_of<std::uint16_t>({0x2E66, 0x3800, 0xC000, 0x7BFF, 0x7C00, 1, 0x3C00, 0x3BFC}));
    const Texture bytes = make(PixelFormat::r8, 8, 1);
    bytes.write(source.view(DType::float32, {1, 8}));
    EXPECT_EQ(gl_get(bytes), (Bytes{26, 128, 0, 255, 255, 0, 255, 254}));
}

TEST_P(Transfers, MoveBoxesOfSeveralLayers) {
    for (const TextureKind kind :
         {TextureKind::cube, TextureKind::array_2d, TextureKind::texture_3d}) {
        const Texture texture =
            Texture::create(context, {kind, PixelFormat::r8, 8, 8, 6}, options());
        texture.write(DeviceBytes(queue(), Bytes(384)).view(DType::uint8, {6, 8, 8}));
        const Bytes box = pattern(30, 1);
        const TransferOptions where{.layer = 2, .at = TexelOffset{1, 4}};
        texture.write(DeviceBytes(queue(), box).view(DType::uint8, {3, 2, 5}), where);
        for (int layer = 0; layer < 6; ++layer) {
            Bytes expected(64);
            for (int index = 0; index < 10 && layer >= 2 && layer < 5; ++index) {
                expected[(4 + index / 5) * 8 + 1 + index % 5] = box[(layer - 2) * 10 + index];
            }
            EXPECT_EQ(gl_get(texture, {0, layer}), expected);
        }
        const DeviceBytes result(queue(), Bytes(30));
        texture.read(result.view(DType::uint8, {3, 2, 5, 1}), where);
        EXPECT_EQ(result.get(), box);
    }
}

TEST_P(Transfers, MakeTheTextureAndTheArrayThatSuit) {
    const Bytes volume = pattern(2L * 3 * 5 * 2 * 2, 1);
    const Texture texture = Texture::from_array(
        context, DeviceBytes(queue(), volume).view(DType::int16, {2, 3, 5, 2}), {}, options());
    EXPECT_EQ(texture.spec(), (TextureSpec{TextureKind::texture_3d, PixelFormat::rg16i, 5, 3, 2}));
    const Array array = texture.read(GetParam().device).to(Device::cpu());
    EXPECT_EQ(array.shape(), Dims(2, 3, 5, 2));
    EXPECT_EQ(std::memcmp(array.data(), volume.data(), volume.size()), 0);
    EXPECT_EQ(format_for(DType::float16, 3), PixelFormat::rgba16f);
    EXPECT_EQ(format_for(DType::float64, 1), PixelFormat::r32f);
    EXPECT_EQ(format_for(DType::boolean, 1), PixelFormat::r8);
}

TEST_P(Transfers, DecodeNv12ColourBars) {
    struct Bars {
        YuvEncoding encoding;
        std::array<Bytes, 3> red_green_blue;  ///< Y, Cb and Cr of each.
    };
    for (const Bars& bars :
         {Bars{{YuvMatrix::bt601}, {{{81, 90, 240}, {145, 54, 34}, {41, 240, 110}}}},
          Bars{{YuvMatrix::bt709}, {{{63, 102, 240}, {173, 42, 26}, {32, 240, 118}}}},
          Bars{{YuvMatrix::bt2020}, {{{74, 97, 240}, {164, 47, 25}, {29, 240, 119}}}},
          Bars{{YuvMatrix::bt601, true}, {{{76, 85, 255}, {150, 44, 21}, {29, 255, 107}}}}}) {
        // 5 by 3 pixels, at a pitch of 16; the colour changes with every chroma sample.
        const auto colour_at = [](int x, int y) { return (x / 2 + y / 2) % 3; };
        Bytes frame(80);
        for (int y = 0; y < 3; ++y) {
            for (int x = 0; x < 5; ++x) {
                const Bytes& yuv = bars.red_green_blue.at(colour_at(x, y));
                frame[16 * y + x] = yuv[0];
                std::copy_n(&yuv[1], 2, &frame[48 + 16 * (y / 2) + x / 2 * 2]);
            }
        }
        const DeviceBytes planes(queue(), frame);
        const Texture texture = make(PixelFormat::rgba8, 5, 3);
        texture.write_nv12(planes.view(DType::uint8, {3, 5}, {16, 1}),
                           planes.view(DType::uint8, {2, 3, 2}, {16, 2, 1}, 48), bars.encoding,
                           {.flip = true});
        const Bytes found = gl_get(texture);
        for (int index = 0; index < 60; ++index) {
            const bool lit =
                index % 4 == 3 || index % 4 == colour_at(index / 4 % 5, 2 - index / 20);
            ASSERT_NEAR(found[index], lit ? 255 : 0, 2) << index;
        }
    }
}

TEST_P(Transfers, ReadARenderedFramebuffersColourAndDepth) {
    const Texture colour = make(PixelFormat::rgba8, 7, 4);
    const Texture depth = Texture::create(
        context, {TextureKind::renderbuffer, PixelFormat::depth24_stencil8, 7, 4}, options());
    const gl::Object framebuffer(context, gl::ObjectKind::framebuffer);
    {
        const gl::Bound bound(GL_DRAW_FRAMEBUFFER, framebuffer.name());
        glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, colour.gl_name(), 0);
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                                  depth.gl_name());
        draw_numbered_pixels();
    }
    FramebufferReader reader(context, options());
    const DeviceBytes corner(queue(), Bytes(4));
    reader.read_depth(framebuffer.name(), corner.view(DType::uint8, {2, 2}),
                      {.at = TexelOffset{5, 2}});
    EXPECT_EQ(corner.get(), (Bytes{19, 20, 26, 27}));
    depth.read(corner.view(DType::uint8, {2, 2}), {.at = TexelOffset{1, 0}});
    EXPECT_EQ(corner.get(), (Bytes{1, 2, 8, 9}));

    const DeviceBytes picture(queue(), Bytes(84));
    reader.read_color(framebuffer.name(), picture.view(DType::uint8, {4, 7, 3}),
                      {.flip = true, .order = ChannelOrder::bgr});
    Bytes expected;
    for (int index = 0; index < 28; ++index) {
        expected.insert(expected.end(),
                        {255, 0, static_cast<std::uint8_t>((3 - index / 7) * 7 + index % 7)});
    }
    EXPECT_EQ(picture.get(), expected);
    EXPECT_EQ(reader.route(), GetParam().route);
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "reach outside framebuffer", [&] {
        reader.read_color(framebuffer.name(), corner.view(DType::uint8, {2, 2}),
                          {.at = TexelOffset{6, 0}});
    }));
}

TEST_P(Transfers, ReadOnlyWhatAFramebufferHasToGive) {
    const Texture grey = make(PixelFormat::r8, 2, 1);
    const Texture depth = make(PixelFormat::depth_component32f, 3, 2);
    gl_put(grey, {}, {7, 9});
    const gl::Object framebuffer(context, gl::ObjectKind::framebuffer);
    {
        const gl::Bound bound(GL_DRAW_FRAMEBUFFER, framebuffer.name());
        glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, grey.gl_name(), 0);
        glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth.gl_name(), 0);
    }
    FramebufferReader reader(context, options());
    const DeviceBytes result(queue(), Bytes(6));
    const auto read_colour = [&] {
        reader.read_color(framebuffer.name(), result.view(DType::uint8, {1, 2, 3}));
    };
    read_colour();
    EXPECT_EQ(result.get(), (Bytes{7, 7, 7, 9, 9, 9}));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "is 2x1", [&] {
        reader.read_depth(framebuffer.name(), result.view(DType::uint8, {2, 3}));
    }));
    const ImageMapping mapping = grey.map(stream(), Access::read);
    EXPECT_TRUE(breaks(Rule::gl_use_while_mapped, "part of framebuffer", read_colour));
}

TEST_F(GlTest, TheWindowIsReadOrItsLackNamed) {
    FramebufferReader reader(context);
    const Array picture(DType::uint8, {48, 64, 3});
    if (context.api() == gl::Api::egl) {
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "no window",
                               [&] { reader.read_color(0, picture.view()); }));
        return;
    }
    glClearColor(0.2F, 0.4F, 0.6F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    reader.read_color(0, picture.view());
    const auto* end = static_cast<const std::uint8_t*>(picture.data()) + picture.size_in_bytes();
    EXPECT_EQ(Bytes(end - 3, end), (Bytes{51, 102, 153}));
}

TEST_F(GlTest, BadTransfersAreRefused) {
    const Texture texture = Texture::create(context, {.width = 6, .height = 5});
    Bytes bytes(4096);
    const auto refuses = [&](const char* words, const Dims& shape,
                             const TransferOptions& options = {}) {
        return fails_with(ErrorKind::invalid_argument, words, [&] {
            texture.write({bytes.data(), DType::uint8, shape}, options);
        });
    };
    EXPECT_TRUE(refuses("the array is 5x6 pixels", {6, 5}));
    EXPECT_TRUE(refuses("reach outside", {5, 6}, {.at = TexelOffset{1, 0}}));
    EXPECT_TRUE(refuses("reach outside", {1, 1}, {.at = TexelOffset{0, INT32_MAX}}));
    EXPECT_TRUE(refuses("reach outside", {2, 5, 6, 4}));
    EXPECT_TRUE(refuses("rows and columns", {30}));
    EXPECT_TRUE(refuses("1 to 4 channels", {5, 6, 7}));
    EXPECT_TRUE(refuses("BGR order needs", {5, 6}, {.order = ChannelOrder::bgr}));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "broadcast", [&] {
        texture.read({bytes.data(), DType::uint8, {5, 6}, {0, 1}});
    }));
    const ArrayView luma{bytes.data(), DType::uint8, {5, 6}};
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "NV12 needs",
                           [&] { texture.write_nv12(luma, luma); }));
    const Counters before = counters();
    texture.write({nullptr, DType::uint8, {0, 6}}, {.at = TexelOffset{}});
    EXPECT_EQ(counters(), before);
}

}  // namespace
}  // namespace lightwell::test
