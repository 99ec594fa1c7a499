// OpenGL renders the left half, a kernel finds its edges, and OpenGL shows them on the right.

#include "kernels.hpp"
#include "stage.hpp"

namespace lw = lightwell;

namespace {

constexpr int side = 401;

// A pinwheel of seven triangles.
constexpr const char* vertex_shader = R"(
uniform float turn;
flat out vec3 tint;
void main() {
    float blade = float(gl_VertexID / 3) * 6.2832 / 7.0;
    int corner = gl_VertexID % 3;
    float angle = turn + blade + 0.5 * corner;
    tint = 0.55 + 0.45 * cos(blade + vec3(0.0, 2.1, 4.2));
    gl_Position = vec4(vec3(0.1, 0.95, 0.7)[corner] * vec2(cos(angle), sin(angle)), 0.0, 1.0);
})";

constexpr const char* fragment_shader = R"(
flat in vec3 tint;
out vec4 color;
void main() { color = vec4(tint, 1.0); })";

}  // namespace

int main(int argc, char** argv) try {
    example::Stage stage(argc, argv,
                         {.name = "post-process", .width = 2 * side, .height = side, .frames = 20});
    const GLuint pinwheel = example::make_program(vertex_shader, fragment_shader);

    const auto context = lw::gl::Context::current();
    lw::FramebufferReader reader(context);
    const lw::Array rendered(lw::DType::uint8, {side, side, 3}, stage.device());
    const lw::Array edges(lw::DType::uint8, {side, side, 3}, stage.device());
    const auto result = lw::Texture::create(context, {.width = side, .height = side});

    while (stage.next_frame()) {
        glViewport(0, 0, side, side);
        glUseProgram(pinwheel);
        glUniform1f(glGetUniformLocation(pinwheel, "turn"),
                    0.02F * static_cast<float>(stage.frame()));
        glDrawArrays(GL_TRIANGLES, 0, 21);

        // On a GPU these three only queue their work.
        reader.read_color(stage.framebuffer(), rendered.view(), {.at = lw::TexelOffset{0, 0}});
        example::find_edges(rendered, edges.view());
        result.write(edges);

        glViewport(side, 0, side, side);
        stage.draw(result.gl_name());
    }
    stage.report(result.route());
} catch (const std::exception& error) {
    return example::fail(error);
}
