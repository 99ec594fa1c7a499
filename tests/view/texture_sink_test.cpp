#define EGL_NO_X11
#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <cmath>
#include <thread>

#include <lightwell/core/counters.hpp>
#include <lightwell/view/texture_sink.hpp>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/picture.hpp"
#include "support/variable.hpp"

namespace lightwell {
namespace {

using test::fails_with;
using test::Picture;
using test::same_picture;
using test::uneven_field;

constexpr Size odd_size{333, 201};

GLuint new_texture(GLenum target = GL_TEXTURE_2D) {
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(target, name);
    return name;
}

void allocate(GLuint texture, Size size, GLint format = GL_RGBA8, GLenum layout = GL_RGBA) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, size.width, size.height, 0, layout, GL_UNSIGNED_BYTE,
                 nullptr);
}

Picture contents(GLuint texture, Size size = odd_size) {
    const Array pixels(DType::uint8, {size.height, size.width, 4});
    glBindTexture(GL_TEXTURE_2D, texture);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    return pixels;
}

class TextureSinks : public test::DeviceTest {
protected:
    void SetUp() override {
        DeviceTest::SetUp();
        if (!IsSkipped() && !HasFailure()) {
            scope_.emplace(gl::Context::headless(device()));
            field_ = uneven_field(9, 11, device());
            image_ = figure_.image(*field_);
            texture_ = new_texture();
            allocate(texture_, odd_size);
        }
    }

    /// The same figure, drawn with no OpenGL.
    [[nodiscard]] Picture expected(const FigureOptions& options = {.size = odd_size}) const {
        Figure reference(options);
        reference.image(*field_);
        return reference.render();
    }

    std::optional<gl::CurrentScope> scope_;
    std::optional<Array> field_;
    Figure figure_;
    std::optional<Image> image_;
    GLuint texture_ = 0;
};
LIGHTWELL_ON_EACH_DEVICE(TextureSinks);

TEST_P(TextureSinks, FillAnyColourFormat) {
    TextureSink sink(figure_, texture_);
    for (const GLint format : {GL_RGBA8, GL_RGBA16F, GL_RGBA32F, GL_RGB8, GL_SRGB8_ALPHA8}) {
        allocate(texture_, odd_size, format);
        EXPECT_EQ(sink.draw(), odd_size);
        EXPECT_TRUE(same_picture(contents(texture_), expected())) << format;
    }
    EXPECT_EQ(sink.route(), on_cuda() ? Route::imported : Route::host_mapped);
}

TEST_P(TextureSinks, HoldDeepColoursWhereTheFormatCan) {
    Figure deep({.size = odd_size, .deep_color = true});
    deep.image(*field_);
    const Array frame = deep.render(DType::float16).to(Device::cpu());
    const auto* wanted = static_cast<const std::uint16_t*>(frame.data());
    const std::size_t row = std::size_t{odd_size.width} * 4;
    for (const bool flip : {false, true}) {
        TextureSink sink(deep, texture_, {.flip = flip});
        allocate(texture_, odd_size, GL_RGBA16F);
        sink.draw();
        std::vector<std::uint16_t> held(row * odd_size.height);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_HALF_FLOAT, held.data());
        for (int y = 0; y < odd_size.height; ++y) {
            const std::uint16_t* own = wanted + row * (flip ? odd_size.height - 1 - y : y);
            ASSERT_TRUE(std::equal(own, own + row, held.data() + row * y)) << y;
        }
    }
    allocate(texture_, odd_size);
    TextureSink(deep, texture_).draw();
    EXPECT_TRUE(same_picture(contents(texture_), expected()));
}

TEST_P(TextureSinks, ShowTheLatestDataAtTheTexturesPresentSize) {
    for (const char* route : {"auto", "registered", "staged"}) {
        const test::Variable forced("LIGHTWELL_ROUTE", route);
        const test::CapturedWarnings quiet;
        TextureSink sink(figure_, texture_);
        for (const int width : {333, 333, 640, 1, 257, 257, 257, 257}) {
            const Size size{width, width / 2 + 1};
            field_ = uneven_field(static_cast<int>(field_->shape()[0]) + 1, 11, device());
            image_->update(*field_);
            allocate(texture_, size);
            ASSERT_EQ(sink.draw(), size);
            EXPECT_TRUE(same_picture(contents(texture_, size), expected({.size = size}))) << route;
        }
    }
}

TEST_P(TextureSinks, Flip) {
    TextureSink(figure_, texture_, {.flip = true}).draw();
    Picture picture = contents(texture_);
    std::ranges::reverse(picture.pixels);
    for (auto row = picture.pixels.begin(); row != picture.pixels.end(); row += odd_size.width) {
        std::reverse(row, row + odd_size.width);
    }
    EXPECT_TRUE(same_picture(picture, expected()));
}

TEST_P(TextureSinks, Scale) {
    TextureSink sink(figure_, texture_, {.scale = 2});
    for (const double bad : {0.0, 17.0, std::nan("")}) {
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "scale", [&] { sink.set_scale(bad); }));
    }
    sink.draw();
    EXPECT_TRUE(same_picture(contents(texture_), expected({.size = odd_size, .scale = 2})));
    sink.set_scale(1);
    sink.draw();
    EXPECT_TRUE(same_picture(contents(texture_), expected()));
}

TEST_P(TextureSinks, AreOpaqueOnRequest) {
    Figure bare({.bare = true});
    bare.image(test::field_of(2, 2, device(), [](int, int) { return NAN; }));
    for (const bool opaque : {false, true}) {
        TextureSink(bare, texture_, {.opaque = opaque}).draw();
        EXPECT_EQ(contents(texture_).at(166, 100).alpha, opaque ? 255 : 0);
    }
}

TEST_P(TextureSinks, CostNothingOnTheHostOnceWarm) {
    TextureSink sink(figure_, texture_);
    Counters before;
    for (int frame = 0; frame < 10; ++frame) {
        before = frame == 5 ? counters() : before;
        sink.draw();
    }
    const Counters spent = counters() - before;
    EXPECT_EQ(spent.allocations, 0);
    EXPECT_EQ(spent.handoffs, 5);
    if (on_cuda()) {
        EXPECT_EQ(spent.host_bytes, 0);
        EXPECT_EQ(spent.host_waits, 0);
    }
}

TEST_P(TextureSinks, LeaveHostileStateAndErrorsAsTheyWere) {
    const std::array<std::pair<GLenum, GLint>, 5> store{{{GL_UNPACK_ALIGNMENT, 8},
                                                         {GL_UNPACK_ROW_LENGTH, 7},
                                                         {GL_UNPACK_SKIP_PIXELS, 3},
                                                         {GL_UNPACK_SKIP_ROWS, 5},
                                                         {GL_UNPACK_SWAP_BYTES, 1}}};
    for (const auto& [name, value] : store) {
        glPixelStorei(name, value);
    }
    glActiveTexture(GL_TEXTURE5);
    const GLuint other = new_texture();
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    for (const GLenum target :
         {GL_PIXEL_UNPACK_BUFFER, GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, GL_ARRAY_BUFFER}) {
        glBindBuffer(target, buffer);
    }
    glEnable(GL_SCISSOR_TEST);
    glEnable(GL_RASTERIZER_DISCARD);
    glColorMask(0, 0, 0, 0);
    glEnable(GL_NONE);  // An error that the user has not read.

    TextureSink(figure_, texture_).draw();

    EXPECT_EQ(glGetError(), GL_INVALID_ENUM);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    std::vector<std::pair<GLenum, GLint>> kept{
        {GL_ACTIVE_TEXTURE, GL_TEXTURE5},         {GL_TEXTURE_BINDING_2D, other},
        {GL_PIXEL_UNPACK_BUFFER_BINDING, buffer}, {GL_COPY_READ_BUFFER, buffer},
        {GL_COPY_WRITE_BUFFER, buffer},           {GL_ARRAY_BUFFER_BINDING, buffer}};
    kept.insert(kept.end(), store.begin(), store.end());
    for (const auto& [name, value] : kept) {
        GLint now = 0;
        glGetIntegerv(name, &now);
        EXPECT_EQ(now, value) << name;
    }
    EXPECT_TRUE(same_picture(contents(texture_), expected()));
}

TEST_P(TextureSinks, IgnoreACompatibilityContextsPixelTransfer) {
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext core = eglGetCurrentContext();
    eglBindAPI(EGL_OPENGL_API);
    EGLContext legacy = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, nullptr);
    ASSERT_TRUE(eglMakeCurrent(display, nullptr, nullptr, legacy));
    texture_ = new_texture();
    allocate(texture_, odd_size);
    glPixelTransferf(GL_GREEN_SCALE, 0.5F);
    TextureSink(figure_, texture_).draw();
    GLfloat scale = 0;
    glGetFloatv(GL_GREEN_SCALE, &scale);
    EXPECT_EQ(scale, 0.5F);
    glPixelTransferf(GL_GREEN_SCALE, 1);
    EXPECT_TRUE(same_picture(contents(texture_), expected()));
    allocate(texture_, odd_size, GL_LUMINANCE8UI_EXT, GL_LUMINANCE_INTEGER_EXT);
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "integers or depth",
                           [&] { TextureSink(figure_, texture_).draw(); }));
    gl::Context::current().close();
    eglMakeCurrent(display, nullptr, nullptr, core);
    eglDestroyContext(display, legacy);
}

TEST_P(TextureSinks, NameWhatIsWrongWithTheTexture) {
    const auto refuses = [&](GLuint name, std::string_view words) {
        return fails_with(ErrorKind::invalid_argument, words,
                          [&] { TextureSink(figure_, name).draw(); });
    };
    EXPECT_TRUE(refuses(0, "none of that name"));
    EXPECT_TRUE(refuses(new_texture(), "no storage"));
    EXPECT_TRUE(refuses(new_texture(GL_TEXTURE_3D), "not a GL_TEXTURE_2D"));
    allocate(texture_, odd_size, GL_RGBA8UI, GL_RGBA_INTEGER);
    EXPECT_TRUE(refuses(texture_, "integers or depth"));
    allocate(texture_, odd_size, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT);
    EXPECT_TRUE(refuses(texture_, "integers or depth"));

    TextureSink sink(figure_, texture_);
    glDeleteTextures(1, &texture_);
    EXPECT_TRUE(fails_with(ErrorKind::misuse, "[object_deleted]", [&] { sink.draw(); }));
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

TEST_P(TextureSinks, NeedTheirContextButMayOutliveIt) {
    TextureSink sink(figure_, texture_);
    sink.draw();
    const auto breaks = [&](std::string_view rule) {
        return fails_with(ErrorKind::misuse, rule, [&] { sink.draw(); });
    };
    std::thread([&] { EXPECT_TRUE(breaks("[wrong_thread]")); }).join();
    {
        const gl::CurrentScope other(gl::Context::headless(device()));
        EXPECT_TRUE(breaks("[wrong_gl_context]"));
    }
    gl::Context::current().close();
    EXPECT_TRUE(breaks("[object_closed]"));
    scope_.reset();
    EXPECT_TRUE(fails_with(ErrorKind::misuse, "no OpenGL context",
                           [&] { TextureSink(figure_, texture_).draw(); }));
}

}  // namespace
}  // namespace lightwell
