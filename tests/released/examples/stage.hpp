#pragma once

#include <epoxy/gl.h>

#include <optional>
#include <string>

#include <lightwell/share.hpp>

struct GLFWwindow;

/// What any OpenGL program has already. Nothing here is about sharing.
namespace example {

struct Setup {
    std::string name;
    int width = 0;
    int height = 0;
    int frames = 0;  ///< How many to draw without a window.
    bool needs_window = false;
};

/// A current OpenGL context, with a framebuffer bound to draw in.
class Stage {
public:
    /// The arguments are [--window] [--frames N] [--out FILE.png].
    Stage(int argc, char** argv, Setup setup);
    ~Stage();
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    /// The first CUDA device, or else the CPU.
    [[nodiscard]] lightwell::Device device() const { return device_; }
    [[nodiscard]] lightwell::Stream stream() const;
    [[nodiscard]] GLuint framebuffer() const { return framebuffer_; }
    [[nodiscard]] GLFWwindow* window() const { return window_; }
    /// Counts from 0.
    [[nodiscard]] int frame() const { return frame_; }

    /// Shows the frame just drawn and clears the next. After the last it writes the PNG and
    /// returns false.
    bool next_frame();

    /// Stretches a texture over the viewport.
    void draw(GLuint texture) const;

    /// Prints the device, the route and what went through the host.
    void report(lightwell::Route route) const;

private:
    void open_window();
    void save() const;

    Setup setup_;
    std::string out_;
    lightwell::Device device_ = lightwell::Device::best();
    GLFWwindow* window_ = nullptr;
    std::optional<lightwell::gl::CurrentScope> headless_;
    GLuint framebuffer_ = 0;
    GLuint texture_program_ = 0;
    int frame_ = -1;
};

/// The sources are GLSL 3.30, without the #version line.
[[nodiscard]] GLuint make_program(const char* vertex_source, const char* fragment_source);

/// Prints the error, and returns the exit status.
int fail(const std::exception& error);

}  // namespace example
