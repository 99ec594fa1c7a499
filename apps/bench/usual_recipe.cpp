#include "usual_recipe.hpp"

#include <cuda_gl_interop.h>

#include "kernels.hpp"

namespace bench {
namespace {

constexpr const char* vertex_shader = R"(#version 330 core
out vec2 place;
void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(place * 2.0 - 1.0, 0.0, 1.0);
})";

constexpr const char* fragment_shader = R"(#version 330 core
uniform sampler2D picture;
in vec2 place;
out vec4 color;
void main() { color = texture(picture, place); })";

void attach(GLuint program, GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

}  // namespace

GLuint use_new_program(const char* vertex_source, const char* fragment_source) {
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex_source);
    attach(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    glUseProgram(program);
    return program;
}

void bind_new_framebuffer(int width, int height, GLuint& framebuffer, GLuint& renderbuffer) {
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glViewport(0, 0, width, height);
}

UsualRecipe::UsualRecipe(const lightwell::Array& field, int framebuffer_side)
    : field_(field),
      table_(random_array(lightwell::DType::uint8, {256, 4})),
      side_(static_cast<int>(field.shape()[0])),
      program_(use_new_program(vertex_shader, fragment_shader)) {
    glGenBuffers(1, &buffer_);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, field.size_in_bytes(), nullptr, GL_DYNAMIC_DRAW);
    glGenTextures(1, &texture_);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, side_, side_);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);

    bind_new_framebuffer(framebuffer_side, framebuffer_side, framebuffer_, renderbuffer_);
    glGenVertexArrays(1, &vertex_array_);
    glBindVertexArray(vertex_array_);
    if (glGetError() != GL_NO_ERROR) {
        throw std::runtime_error("cannot set up the baseline's OpenGL objects");
    }
    check(cudaGraphicsGLRegisterBuffer(&resource_, buffer_, cudaGraphicsRegisterFlagsWriteDiscard));
}

UsualRecipe::~UsualRecipe() {
    (void)cudaGraphicsUnregisterResource(resource_);
    glDeleteProgram(program_);
    glDeleteVertexArrays(1, &vertex_array_);
    glDeleteFramebuffers(1, &framebuffer_);
    glDeleteRenderbuffers(1, &renderbuffer_);
    glDeleteTextures(1, &texture_);
    glDeleteBuffers(1, &buffer_);
}

void UsualRecipe::upload() {
    void* pixels = nullptr;
    std::size_t bytes = 0;
    check(cudaGraphicsMapResources(1, &resource_));
    check(cudaGraphicsResourceGetMappedPointer(&pixels, &bytes, resource_));
    colorize(field_, table_, pixels);
    check(cudaGraphicsUnmapResources(1, &resource_));
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side_, side_, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
}

void UsualRecipe::draw() const {
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace bench
