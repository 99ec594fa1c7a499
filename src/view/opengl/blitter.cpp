#include "view/opengl/blitter.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/trace.hpp"
#include "gl/guards.hpp"
#include "gl/program.hpp"
#include "view/opengl/gl_frames.hpp"

namespace lightwell::view {
namespace {

// One triangle that covers the viewport. `place` is in the frame's pixels, from its top left.
constexpr const char* vertex_shader = R"(#version 330 core
uniform ivec2 size;
noperspective out vec2 place;
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    place = vec2(corner.x, 1.0 - corner.y) * vec2(size);
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
})";

constexpr const char* fragment_shader = R"(#version 330 core
uniform samplerBuffer frame;
uniform ivec2 size;
noperspective in vec2 place;
out vec4 color;
void main() {
    color = texelFetch(frame, int(place.y) * size.x + int(place.x));
})";

}  // namespace

Blitter::Blitter(const gl::Context& context)
    : program_(gl::make_program(context, vertex_shader, fragment_shader)),
      vertex_array_(context, gl::ObjectKind::vertex_array),
      texture_(context, gl::ObjectKind::texture),
      size_uniform_(glGetUniformLocation(program_.name(), "size")),
      most_pixels_(gl::get_integer(GL_MAX_TEXTURE_BUFFER_SIZE)),
      longest_side_(gl::get_integer(GL_MAX_RENDERBUFFER_SIZE)) {
    glDisable(GL_DITHER);
}

Size Blitter::nearest_size(Size size) const {
    const int width = std::min(size.width, longest_side_);
    return {width, std::min({size.height, longest_side_, most_pixels_ / width})};
}

void Blitter::check_size(Size size) const {
    if (nearest_size(size) != size) {
        core::fail(
            ErrorKind::too_large,
            "a picture of {}x{} is past this OpenGL's limit of {} pixels a side and {} in all",
            size.width, size.height, longest_side_, most_pixels_);
    }
}

void Blitter::blit(const RingFrame& frame, DType dtype, const plot::Rect& area, Size target) const {
    const core::TraceRange trace("blit");
    const Size size = size_of(frame);
    glViewport(area.x, target.height - area.bottom(), area.width, area.height);
    glUseProgram(program_.name());
    glUniform2i(size_uniform_, size.width, size.height);
    glBindVertexArray(vertex_array_.name());
    glBindTexture(GL_TEXTURE_BUFFER, texture_.name());
    glTexBuffer(GL_TEXTURE_BUFFER, gl_format_of(dtype), frame.gl_name());
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace lightwell::view
