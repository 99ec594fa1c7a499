// A camera's frame, in BGR with padded rows and the top row first, goes into a texture in one call.

#include "kernels.hpp"
#include "stage.hpp"

namespace lw = lightwell;

int main(int argc, char** argv) try {
    constexpr int width = 601;
    constexpr int height = 401;
    // As from cudaMallocPitch. It is no whole number of pixels, so GL_UNPACK_ROW_LENGTH cannot say
    // it.
    constexpr int pitch = 2048;
    example::Stage stage(argc, argv,
                         {.name = "camera", .width = width, .height = height, .frames = 15});

    const lw::Array memory(lw::DType::uint8, {height, pitch}, stage.device());
    const lw::MutableArrayView frame{.data = memory.data(),
                                     .dtype = lw::DType::uint8,
                                     .shape = {height, width, 3},
                                     .strides = {pitch, 3, 1},
                                     .stream = memory.stream()};
    const auto texture =
        lw::Texture::create(lw::gl::Context::current(), {.width = width, .height = height});

    while (stage.next_frame()) {
        example::capture(frame, stage.frame());
        texture.write(frame, {.flip = true, .order = lw::ChannelOrder::bgr});
        stage.draw(texture.gl_name());
    }
    stage.report(texture.route());
} catch (const std::exception& error) {
    return example::fail(error);
}
