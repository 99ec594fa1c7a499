#include "stage.hpp"

#include <array>
#include <charconv>
#include <climits>
#include <iostream>
#include <stdexcept>

#include <GLFW/glfw3.h>

#include <lightwell/io/png.hpp>

namespace example {
namespace {

namespace lw = lightwell;

constexpr const char* texture_vertex_shader = R"(
out vec2 place;
void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(place * 2.0 - 1.0, 0.0, 1.0);
})";

constexpr const char* texture_fragment_shader = R"(
uniform sampler2D picture;
in vec2 place;
out vec4 color;
void main() { color = texelFetch(picture, ivec2(place * textureSize(picture, 0)), 0); })";

bool parse_count(std::string_view text, int& count) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    return error == std::errc() && end == text.data() + text.size() && count > 0;
}

GLuint make_framebuffer(int width, int height) {
    GLuint color = 0;
    glGenRenderbuffers(1, &color);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGB8, width, height);
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    return framebuffer;
}

}  // namespace

Stage::Stage(int argc, char** argv, Setup setup)
    : setup_(std::move(setup)), out_(setup_.name + ".png") {
    bool in_window = setup_.needs_window;
    int frames = 0;
    for (int index = 1; index < argc; ++index) {
        const std::string_view word = argv[index];
        if (word == "--window") {
            in_window = true;
        } else if (word == "--out" && index + 1 < argc) {
            out_ = argv[++index];
        } else if (word == "--frames" && index + 1 < argc && parse_count(argv[index + 1], frames)) {
            ++index;
        } else {
            throw std::runtime_error("the options are --window, --frames N and --out FILE.png");
        }
    }
    if (frames > 0 || in_window) {
        setup_.frames = frames > 0 ? frames : INT_MAX;
    }
    if (in_window) {
        open_window();
    } else {
        headless_.emplace(lw::gl::Context::headless(device_));
    }
    framebuffer_ = make_framebuffer(setup_.width, setup_.height);
    texture_program_ = make_program(texture_vertex_shader, texture_fragment_shader);
    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
}

Stage::~Stage() {
    if (window_ != nullptr) {
        lw::gl::Context::current().close();  // Lightwell lets go before the context is destroyed.
        glfwDestroyWindow(window_);
    }
}

void Stage::open_window() {
    if (glfwInit() == GLFW_TRUE) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
        window_ =
            glfwCreateWindow(setup_.width, setup_.height, setup_.name.c_str(), nullptr, nullptr);
    }
    if (window_ == nullptr) {
        throw std::runtime_error("cannot open a window; run `lightwell doctor` to see why");
    }
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    if (setup_.needs_window) {  // A user interface draws in the screen's own pixels.
        glfwGetFramebufferSize(window_, &setup_.width, &setup_.height);
    }
}

lw::Stream Stage::stream() const {
    return device_.kind == lw::DeviceKind::cuda ? lw::Stream::cuda() : lw::Stream::cpu();
}

bool Stage::next_frame() {
    if (window_ != nullptr && frame_ >= 0) {
        int width = 0;
        int height = 0;
        glfwGetFramebufferSize(window_, &width, &height);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        glBlitFramebuffer(0, 0, setup_.width, setup_.height, 0, 0, width, height,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
        glfwSwapBuffers(window_);
        glfwPollEvents();
    }
    if (++frame_ == setup_.frames || (window_ != nullptr && glfwWindowShouldClose(window_) != 0)) {
        save();
        return false;
    }
    glViewport(0, 0, setup_.width, setup_.height);
    glClear(GL_COLOR_BUFFER_BIT);
    return true;
}

void Stage::draw(GLuint texture) const {
    glUseProgram(texture_program_);
    glBindTexture(GL_TEXTURE_2D, texture);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Stage::save() const {
    const lw::Array pixels(lw::DType::uint8, {setup_.height, setup_.width, 4});
    glReadPixels(0, 0, setup_.width, setup_.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    if (glGetError() != GL_NO_ERROR) {
        throw std::runtime_error("OpenGL reported an error");
    }
    // OpenGL's row 0 is at the bottom.
    lw::ArrayView upright = pixels;
    upright.data = static_cast<char*>(pixels.data()) + (setup_.height - 1) * pixels.strides()[0];
    upright.strides[0] = -upright.strides[0];
    lw::write_png(out_, upright);
}

void Stage::report(lw::Route route) const {
    std::cout << "device: " << to_string(device_) << "\nroute: " << to_string(route)
              << "\nbytes through the host: " << lw::counters().host_bytes << "\nwrote: " << out_
              << '\n';
}

GLuint make_program(const char* vertex_source, const char* fragment_source) {
    const GLuint program = glCreateProgram();
    for (const GLenum stage : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
        const std::array sources{"#version 330 core\n",
                                 stage == GL_VERTEX_SHADER ? vertex_source : fragment_source};
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 2, sources.data(), nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        throw std::runtime_error("a shader does not compile");
    }
    return program;
}

int fail(const std::exception& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}

}  // namespace example
