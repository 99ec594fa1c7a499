// A kernel moves particles in a vertex buffer, and OpenGL draws them from the same memory.

#include <cmath>
#include <numbers>
#include <vector>

#include "kernels.hpp"
#include "stage.hpp"

namespace lw = lightwell;
using example::Particle;

namespace {

constexpr int count = 30'000;

constexpr const char* vertex_shader = R"(
layout(location = 0) in vec2 place;
out float radius;
void main() {
    radius = length(place);
    gl_Position = vec4(place, 0.0, 1.0);
})";

constexpr const char* fragment_shader = R"(
in float radius;
out vec4 color;
void main() { color = vec4(mix(vec3(1.0, 0.8, 0.4), vec3(0.3, 0.5, 1.0), radius), 1.0); })";

/// Three straight arms.
std::vector<Particle> first_places() {
    std::vector<Particle> particles;
    for (int index = 0; index < count; ++index) {
        const double radius = 0.95 * index / count;
        const double angle =
            index % 3 * 2 * std::numbers::pi / 3 + std::fmod(index * std::numbers::phi, 1);
        particles.push_back({static_cast<float>(radius * std::cos(angle)),
                             static_cast<float>(radius * std::sin(angle))});
    }
    return particles;
}

}  // namespace

int main(int argc, char** argv) try {
    example::Stage stage(argc, argv,
                         {.name = "particles", .width = 600, .height = 600, .frames = 90});
    glUseProgram(example::make_program(vertex_shader, fragment_shader));
    GLuint vbo = 0;
    glGenBuffers(1, &vbo);
    glBindBuffer(GL_ARRAY_BUFFER, vbo);
    glBufferData(GL_ARRAY_BUFFER, count * sizeof(Particle), first_places().data(), GL_DYNAMIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glEnableVertexAttribArray(0);

    const auto vertices = lw::Buffer::adopt(lw::gl::Context::current(), vbo);
    while (stage.next_frame()) {
        {
            const auto mapping = vertices.map(stage.stream(), lw::Access::write);
            example::swirl(mapping.view<Particle>(), mapping.stream());
        }  // Back with OpenGL, in stream order.
        glDrawArrays(GL_POINTS, 0, count);
    }
    stage.report(vertices.route());
} catch (const std::exception& error) {
    return example::fail(error);
}
