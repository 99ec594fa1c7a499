#pragma once

#include "share/route/image_storage.hpp"

namespace lightwell::share {

/// Reads a rectangle of the bound read framebuffer, as it is stored, into a pixel buffer.
void read_pixels(const Format& format, const Box& box, GLuint buffer);

/// Has OpenGL copy a request's texels between an image and a pixel buffer, on the GPU.
class PixelCopier {
public:
    /// Where the texels lie in the buffer.
    struct Layout {
        Box held;  ///< What the buffer holds, which may be more than was asked for.
        std::int64_t row_pitch;
        std::int64_t slice_pitch;
        std::int64_t offset;  ///< Of the request's first texel.
        std::int64_t bytes;
    };

    explicit PixelCopier(const ImageStorage& image);

    [[nodiscard]] Layout layout_of(const Request& request) const;
    void pack(const Request& request, GLuint buffer) const;
    void unpack(const Request& request, GLuint buffer);

private:
    void attach_to(GLuint framebuffer, const ImageStorage& image) const;
    void upload(const ImageStorage& texture, const Request& request, GLuint buffer) const;
    void fill_renderbuffer(const Request& request, GLuint buffer);

    const ImageStorage& image_;
    bool reads_boxes_;
    bool copies_images_;
    // A renderbuffer is reached only through a framebuffer, and written only from a texture.
    gl::Object framebuffer_;
    gl::Object relay_framebuffer_;
    ImageStorage relay_;
};

}  // namespace lightwell::share
