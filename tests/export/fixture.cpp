#include "export/fixture.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>

// Mesa 25 loses some of the configurations that it lists for a display.
extern "C" const char* __lsan_default_suppressions() {  // NOLINT(*-identifier*)
    return "leak:libGLX_mesa\n";
}

namespace lightwell::test {
namespace {

gl::Context make_context() {
    if (std::getenv("LIGHTWELL_TEST_GLX") == nullptr) {
        return gl::Context::headless(Device::best());
    }
    glfwInit();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwMakeContextCurrent(glfwCreateWindow(64, 48, "test", nullptr, nullptr));
    gl::Context context = gl::Context::current();
    glfwMakeContextCurrent(nullptr);
    return context;
}

}  // namespace

const gl::Context& test_context() {
    static const auto* context = new gl::Context(make_context());
    return *context;
}

const std::vector<GLenum>& all_targets() {
    static const std::vector<GLenum> targets{GL_ARRAY_BUFFER,
                                             GL_RENDERBUFFER,
                                             GL_TEXTURE_BUFFER,
                                             GL_TEXTURE_1D,
                                             GL_TEXTURE_2D,
                                             GL_TEXTURE_3D,
                                             GL_TEXTURE_RECTANGLE,
                                             GL_TEXTURE_1D_ARRAY,
                                             GL_TEXTURE_2D_ARRAY,
                                             GL_TEXTURE_CUBE_MAP,
                                             GL_TEXTURE_CUBE_MAP_ARRAY,
                                             GL_TEXTURE_CUBE_MAP_POSITIVE_X,
                                             GL_TEXTURE_CUBE_MAP_NEGATIVE_X,
                                             GL_TEXTURE_CUBE_MAP_POSITIVE_Y,
                                             GL_TEXTURE_CUBE_MAP_NEGATIVE_Y,
                                             GL_TEXTURE_CUBE_MAP_POSITIVE_Z,
                                             GL_TEXTURE_CUBE_MAP_NEGATIVE_Z,
                                             GL_TEXTURE_2D_MULTISAMPLE,
                                             GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
                                             GL_TEXTURE_EXTERNAL_OES};
    return targets;
}

GLenum binding_of(GLenum target) {
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z
               ? GL_TEXTURE_CUBE_MAP
               : target;
}

bool has_mipmaps(GLenum target) {
    constexpr std::array<GLenum, 7> bindings{GL_TEXTURE_1D,
                                             GL_TEXTURE_2D,
                                             GL_TEXTURE_3D,
                                             GL_TEXTURE_1D_ARRAY,
                                             GL_TEXTURE_2D_ARRAY,
                                             GL_TEXTURE_CUBE_MAP,
                                             GL_TEXTURE_CUBE_MAP_ARRAY};
    return std::ranges::count(bindings, binding_of(target)) > 0;
}

Objects::~Objects() {
    for (const auto& [target, name] : made_) {
        (target == GL_ARRAY_BUFFER   ? glDeleteBuffers
         : target == GL_RENDERBUFFER ? glDeleteRenderbuffers
                                     : glDeleteTextures)(1, &name);
    }
}

GLuint Objects::empty(GLenum target) {
    GLuint name = 0;
    if (target == GL_ARRAY_BUFFER) {
        glGenBuffers(1, &name);
        glBindBuffer(target, name);
    } else if (target == GL_RENDERBUFFER) {
        glGenRenderbuffers(1, &name);
        glBindRenderbuffer(target, name);
    } else {
        glGenTextures(1, &name);
        glBindTexture(binding_of(target), name);
    }
    made_.emplace_back(target, name);
    return name;
}

GLuint Objects::buffer(const Bytes& bytes) {
    const GLuint name = empty(GL_ARRAY_BUFFER);
    glBufferData(GL_ARRAY_BUFFER, std::ssize(bytes), bytes.data(), GL_DYNAMIC_COPY);
    return name;
}

void Objects::specify(GLenum target, int level, int step, GLenum format) {
    const auto size = [&](int full) { return std::max(full >> step, 1); };
    const auto internal = static_cast<GLint>(format);
    const auto flat = [&](GLenum image, int height) {
        glTexImage2D(image, level, internal, size(13), height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     nullptr);
    };
    const auto deep = [&](int height, int depth) {
        glTexImage3D(target, level, internal, size(13), height, depth, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     nullptr);
    };
    switch (binding_of(target)) {
        case GL_TEXTURE_1D:
            return glTexImage1D(target, level, internal, size(13), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                                nullptr);
        case GL_TEXTURE_1D_ARRAY: return flat(target, 7);
        case GL_TEXTURE_3D: return deep(size(7), size(5));
        case GL_TEXTURE_2D_ARRAY: return deep(size(7), 5);
        case GL_TEXTURE_CUBE_MAP_ARRAY: return deep(size(13), 12);
        case GL_TEXTURE_CUBE_MAP:
            for (GLenum face = 0; face < 6; ++face) {
                flat(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, size(13));
            }
            return;
        default: return flat(target, size(7));
    }
}

GLuint Objects::filled(GLenum target, int levels) {
    if (target == GL_ARRAY_BUFFER) {
        return buffer(Bytes(364));
    }
    const GLuint name = empty(target);
    if (target == GL_RENDERBUFFER) {
        glRenderbufferStorage(target, GL_RGBA8, 13, 7);
    } else if (target == GL_TEXTURE_BUFFER) {
        glTexBuffer(target, GL_RGBA8, buffer(Bytes(364)));
    } else if (target == GL_TEXTURE_2D_MULTISAMPLE) {
        glTexImage2DMultisample(target, 4, GL_RGBA8, 13, 7, GL_TRUE);
    } else if (target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
        glTexImage3DMultisample(target, 4, GL_RGBA8, 13, 7, 5, GL_TRUE);
    } else {
        for (int level = 0; level < (has_mipmaps(target) ? levels : 1); ++level) {
            specify(target, level, level);
        }
    }
    return name;
}

}  // namespace lightwell::test
