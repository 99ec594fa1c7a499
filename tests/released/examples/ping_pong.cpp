// Conway's Life in two textures: each step reads one and writes the other, in one handoff.

#include <array>
#include <vector>

#include "kernels.hpp"
#include "stage.hpp"

namespace lw = lightwell;

namespace {

constexpr int width = 161;
constexpr int height = 121;

/// The R-pentomino, which grows for a thousand generations.
std::vector<std::uint8_t> first_cells() {
    std::vector<std::uint8_t> cells(std::size_t{width} * height);
    for (const int offset : {1, 2, width, width + 1, 2 * width + 1}) {
        cells.at(height / 2 * width + width / 2 + offset) = 255;
    }
    return cells;
}

void show_as_gray(const lw::Texture& texture) {
    constexpr std::array<GLint, 4> swizzle{GL_RED, GL_RED, GL_RED, GL_ONE};
    glBindTexture(GL_TEXTURE_2D, texture.gl_name());
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, swizzle.data());
}

}  // namespace

int main(int argc, char** argv) try {
    example::Stage stage(
        argc, argv, {.name = "ping-pong", .width = 4 * width, .height = 4 * height, .frames = 250});

    auto life =
        lw::PingPong::create(lw::gl::Context::current(),
                             {.format = lw::PixelFormat::r8, .width = width, .height = height});
    life.front().write({first_cells().data(), lw::DType::uint8, {height, width}});
    show_as_gray(life.front());
    show_as_gray(life.back());

    while (stage.next_frame()) {
        {
            const auto step = life.step(stage.stream());
            example::step_life(step.source(), step.target());
        }
        stage.draw(life.front().gl_name());
    }
    stage.report(life.front().route());
} catch (const std::exception& error) {
    return example::fail(error);
}
