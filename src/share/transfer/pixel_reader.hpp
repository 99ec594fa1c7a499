#pragma once

#include "share/transfer/texel_shader.hpp"

namespace lightwell::share {

/// A place in a pixel buffer.
struct BufferPlace {
    GLuint name = 0;
    std::int64_t offset = 0;

    [[nodiscard]] BufferPlace after(std::int64_t bytes) const { return {name, offset + bytes}; }
    /// The offset, as OpenGL's pixel transfers take it.
    [[nodiscard]] void* pointer() const {
        return reinterpret_cast<void*>(offset);  // NOLINT(performance-no-int-to-ptr)
    }
};

/// Reads pixels, as they are stored, into a pixel buffer: with `glReadPixels`, or with a shader
/// where OpenGL ES does not offer the layout. The caller checks for OpenGL's errors.
class PixelReader {
public:
    explicit PixelReader(gl::ContextState& context) : shader_(context), relay_(context) {}

    /// Reads a rectangle of the bound read framebuffer as `format`. A texture of the format `twin`
    /// can take a blit from it.
    void read_framebuffer(const Format& format, PixelFormat twin, const Box& box, BufferPlace to);

    /// For OpenGL ES, which has no call for it.
    void read_texture(const ImageStorage& texture, int level, const Box& box, BufferPlace to);

private:
    void sample(const ImageStorage& texture, int level, const Format& format, const Box& box,
                BufferPlace to);

    TexelShader shader_;
    ImageStorage relay_;
};

/// Makes `relay` a 2D texture of that format which holds the box, keeping its storage if it can.
void reserve_relay(ImageStorage& relay, PixelFormat format, const Box& box);

}  // namespace lightwell::share
