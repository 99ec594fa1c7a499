#include "share/transfer/pixel_reader.hpp"

#include <algorithm>

#include "gl/features.hpp"
#include "share/transfer/attached.hpp"

namespace lightwell::share {
namespace {

/// OpenGL ES reads a framebuffer in one layout for each sort of number, and one of the driver's.
bool es_can_read(const Format& format) {
    // Mesa would clamp these to zero, and OpenGL ES has no glClampColor.
    const bool is_snorm =
        !format.is_integer() && (format.dtype == DType::int8 || format.dtype == DType::int16);
    if (is_snorm || format.is_depth() ||
        glCheckFramebufferStatus(GL_READ_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return false;
    }
    const GLenum type = format.gl_type();
    const bool is_usual = format.is_integer() ? type == GL_INT || type == GL_UNSIGNED_INT
                                              : type == GL_UNSIGNED_BYTE || type == GL_FLOAT;
    return (is_usual && format.stored_channels() == 4) ||
           format.layout() ==
               PixelLayout{
                   static_cast<GLenum>(gl::get_integer(GL_IMPLEMENTATION_COLOR_READ_FORMAT)),
                   static_cast<GLenum>(gl::get_integer(GL_IMPLEMENTATION_COLOR_READ_TYPE))};
}

void read_pixels(const Format& format, const Box& box, BufferPlace to) {
    const gl::PixelStore store(gl::PixelDirection::pack, to.name);
    const gl::Disabled no_decoding(GL_FRAMEBUFFER_SRGB);
    const auto read = [&] {
        glReadPixels(box.x, box.y, box.width, box.height, format.gl_format, format.gl_type(),
                     to.pointer());
    };
    if (gl::is_es()) {
        return read();
    }
    const GLint clamping = gl::get_integer(GL_CLAMP_READ_COLOR);
    // Unsigned formats need no clamping, and the default is the fast path for them.
    const bool is_signed = format.dtype == DType::int8 || format.dtype == DType::int16;
    glClampColor(GL_CLAMP_READ_COLOR, is_signed ? GL_FALSE : GL_FIXED_ONLY);
    read();
    glClampColor(GL_CLAMP_READ_COLOR, clamping);
}

}  // namespace

void reserve_relay(ImageStorage& relay, PixelFormat format, const Box& box) {
    const TextureSpec& held = relay.spec();
    const TextureSpec wanted{.format = format,
                             .width = std::max(held.width, box.x + box.width),
                             .height = std::max(held.height, box.y + box.height)};
    if (wanted != held) {
        ImageStorage larger(relay.context());
        larger.allocate(wanted);
        relay = std::move(larger);
    }
}

void PixelReader::read_framebuffer(const Format& format, PixelFormat twin, const Box& box,
                                   BufferPlace to) {
    if (!gl::is_es() || es_can_read(format)) {
        return read_pixels(format, box, to);
    }
    reserve_relay(relay_, twin, box);
    blit_into(relay_, box);
    sample(relay_, 0, format, box, to);
}

void PixelReader::read_texture(const ImageStorage& texture, int level, const Box& box,
                               BufferPlace to) {
    const Format& format = texture.format();
    for (int layer = 0; layer < box.depth; ++layer) {
        const Attached source(GL_READ_FRAMEBUFFER, texture, level, box.z + layer);
        if (format.is_legacy() || !es_can_read(format)) {
            return sample(texture, level, format, box, to);
        }
        read_pixels(format, box, to.after(format.texel_bytes() * box.width * box.height * layer));
    }
}

void PixelReader::sample(const ImageStorage& texture, int level, const Format& format,
                         const Box& box, BufferPlace to) {
    copy_buffer(to.name,
                shader_.record(texture, level, box, encoding_for(format, texture.format())),
                format.texel_bytes() * box.width * box.height * box.depth, to.offset);
}

}  // namespace lightwell::share
