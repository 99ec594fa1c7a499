// Shows the frames of example-simulation, from that process's own memory.

#include <stdexcept>
#include <thread>

#include "stage.hpp"

namespace lw = lightwell;
using namespace std::chrono_literals;

namespace {

/// A copy on the GPU, from a pixel buffer.
void upload(const lw::ReceivedFrame& frame, GLuint texture) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, frame.gl_name);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<GLsizei>(frame.shape[1]),
                 static_cast<GLsizei>(frame.shape[0]), 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

/// The simulation may have been started again.
void try_to_reconnect(lw::RingReceiver& ring, const char* socket) {
    try {
        ring = lw::RingReceiver::connect(lw::gl::Context::current(), socket);
    } catch (const lw::Error& error) {
        if (error.kind() != lw::ErrorKind::unavailable) {
            throw;
        }
        std::this_thread::sleep_for(20ms);  // With no sender, a take does not wait.
    }
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2 || argv[1][0] == '-') {
        throw std::runtime_error("the first argument is the simulation's socket");
    }
    example::Stage stage(argc - 1, argv + 1,
                         {.name = "viewer", .width = 601, .height = 401, .frames = 60});
    auto ring = lw::RingReceiver::connect(lw::gl::Context::current(), argv[1], {.timeout = 10s});
    GLuint texture = 0;
    glGenTextures(1, &texture);

    while (stage.next_frame()) {
        if (!ring.is_connected()) {
            try_to_reconnect(ring, argv[1]);
        }
        if (const auto frame = ring.take_latest(20ms)) {
            upload(*frame, texture);
        }
        stage.draw(texture);
    }
    stage.report(ring.route());
} catch (const std::exception& error) {
    return example::fail(error);
}
