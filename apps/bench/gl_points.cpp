#include "gl_points.hpp"

#include "gl_timing.hpp"
#include "usual_recipe.hpp"

namespace bench {
namespace {

namespace lw = lightwell;

constexpr const char* vertex_shader = R"(#version 330 core
layout(location = 0) in float x;
layout(location = 1) in float y;
void main() { gl_Position = vec4(vec2(x, y) * 2.0 - 1.0, 0.0, 1.0); })";

constexpr const char* fragment_shader = R"(#version 330 core
out vec4 color;
void main() { color = vec4(0.1, 0.4, 0.7, 1.0); })";

}  // namespace

double gl_points_time(const lw::Array& x, const lw::Array& y, lw::Size size) {
    // Its objects go with it.
    const auto context = context_on(x.device());
    const lw::gl::CurrentScope scope(context);
    GLuint name = 0;
    GLuint renderbuffer = 0;
    bind_new_framebuffer(size.width, size.height, name, renderbuffer);
    (void)use_new_program(vertex_shader, fragment_shader);
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    for (const GLuint axis : {0, 1}) {
        const lw::Array values = (axis == 0 ? x : y).to(lw::Device::cpu());
        glGenBuffers(1, &name);
        glBindBuffer(GL_ARRAY_BUFFER, name);
        glBufferData(GL_ARRAY_BUFFER, values.size_in_bytes(), values.data(), GL_STATIC_DRAW);
        glVertexAttribPointer(axis, 1, GL_FLOAT, GL_FALSE, 0, nullptr);
        glEnableVertexAttribArray(axis);
    }
    const double time = median_time(7, [&] {
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(x.shape()[0]));
        glFinish();
    });
    if (glGetError() != GL_NO_ERROR) {
        throw std::runtime_error("the GL_POINTS baseline failed");
    }
    return time;
}

}  // namespace bench
