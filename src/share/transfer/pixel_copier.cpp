#include "share/transfer/pixel_copier.hpp"

#include <limits>

#include "gl/guards.hpp"
#include "share/route/rules.hpp"
#include "share/route/settings.hpp"

namespace lightwell::share {
namespace {

bool can_use(int version, const char* extension) {
    return !is_disabled(Capability::texture_extensions) &&
           (epoxy_gl_version() >= version || epoxy_has_gl_extension(extension));
}

void* as_pointer(std::int64_t offset) {
    return reinterpret_cast<void*>(offset);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

void read_pixels(const Format& format, const Box& box, GLuint buffer) {
    const gl::PixelStore store(gl::PixelDirection::pack, buffer);
    const gl::Disabled no_decoding(GL_FRAMEBUFFER_SRGB);
    const GLint clamping = gl::get_integer(GL_CLAMP_READ_COLOR);
    // Unsigned formats need no clamping, and the default is the fast path for them.
    const bool is_signed = format.dtype == DType::int8 || format.dtype == DType::int16;
    glClampColor(GL_CLAMP_READ_COLOR, is_signed ? GL_FALSE : GL_FIXED_ONLY);
    glReadPixels(box.x, box.y, box.width, box.height, format.gl_format, format.gl_type(), nullptr);
    glClampColor(GL_CLAMP_READ_COLOR, clamping);
}

PixelCopier::PixelCopier(const ImageStorage& image)
    : image_(image),
      reads_boxes_(can_use(45, "GL_ARB_get_texture_sub_image")),
      copies_images_(can_use(43, "GL_ARB_copy_image") && !image.format().is_depth()),
      relay_(image.context()) {
    if (image.is(TextureKind::renderbuffer)) {
        framebuffer_ = gl::Object(image.context(), gl::ObjectKind::framebuffer);
        attach_to(framebuffer_.name(), image);
    }
}

void PixelCopier::attach_to(GLuint framebuffer, const ImageStorage& image) const {
    const gl::Bound read(GL_READ_FRAMEBUFFER, framebuffer);
    const gl::Bound draw(GL_DRAW_FRAMEBUFFER, framebuffer);
    const bool is_depth = image_.format().is_depth();
    const GLenum point = is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    if (image.is(TextureKind::renderbuffer)) {
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, image.name());
    } else {
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, image.target(), image.name(), 0);
    }
    glReadBuffer(is_depth ? GL_NONE : point);
    glDrawBuffer(is_depth ? GL_NONE : point);
}

PixelCopier::Layout PixelCopier::layout_of(const Request& request) const {
    const Box& box = request.box;
    const std::int64_t texel = image_.format().texel_bytes();
    // glGetTextureSubImage counts the buffer's bytes in an int.
    const bool reads_box = reads_boxes_ && texel * box.width * box.height * box.depth <=
                                               std::numeric_limits<GLsizei>::max();
    Box held = box;
    if (!reads_box && request.access != Access::overwrite &&
        !image_.is(TextureKind::renderbuffer)) {
        held = image_.extent(request.level);
    }
    const std::int64_t row = held.width * texel;
    const std::int64_t slice = held.height * row;
    return {held, row, slice,
            (box.z - held.z) * slice + (box.y - held.y) * row + (box.x - held.x) * texel,
            held.depth * slice};
}

void PixelCopier::pack(const Request& request, GLuint buffer) const {
    const Format& format = image_.format();
    const Layout layout = layout_of(request);
    const Box& box = layout.held;
    const gl::ErrorScope errors;
    if (image_.is(TextureKind::renderbuffer)) {
        const gl::Bound bound(GL_READ_FRAMEBUFFER, framebuffer_.name());
        read_pixels(format, box, buffer);
        return errors.check("read a renderbuffer");
    }
    const gl::PixelStore store(gl::PixelDirection::pack, buffer);
    const gl::Bound bound(image_.target(), image_.name());
    if (reads_boxes_ && layout.bytes <= std::numeric_limits<GLsizei>::max()) {
        glGetTextureSubImage(image_.name(), request.level, box.x, box.y, box.z, box.width,
                             box.height, box.depth, format.gl_format, format.gl_type(),
                             static_cast<GLsizei>(layout.bytes), nullptr);
    } else if (image_.is(TextureKind::cube)) {
        for (int face = request.box.z; face < request.box.z + request.box.depth; ++face) {
            glGetTexImage(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, request.level, format.gl_format,
                          format.gl_type(), as_pointer(face * layout.slice_pitch));
        }
    } else {
        glGetTexImage(image_.target(), request.level, format.gl_format, format.gl_type(), nullptr);
    }
    errors.check("read a texture");
}

void PixelCopier::unpack(const Request& request, GLuint buffer) {
    // Only a user's mapping gives their own OpenGL calls the time to do this.
    if (request.needs_array && image_.query() != image_.spec()) {
        broken(Rule::resize_while_mapped, image_label(image_.spec().kind, image_.name()),
               "OpenGL gave it another size or format");
    }
    const gl::ErrorScope errors;
    if (image_.is(TextureKind::renderbuffer)) {
        fill_renderbuffer(request, buffer);
    } else {
        upload(image_, request, buffer);
    }
    errors.check("write a texture");
}

void PixelCopier::upload(const ImageStorage& texture, const Request& request, GLuint buffer) const {
    const Format& format = texture.format();
    const Layout layout = layout_of(request);
    const Box& box = request.box;
    const gl::PixelStore store(gl::PixelDirection::unpack, buffer, layout.held.width,
                               layout.held.height);
    const gl::Bound bound(texture.target(), texture.name());
    if (texture.is(TextureKind::texture_3d) || texture.is(TextureKind::array_2d)) {
        glTexSubImage3D(texture.target(), request.level, box.x, box.y, box.z, box.width, box.height,
                        box.depth, format.gl_format, format.gl_type(), as_pointer(layout.offset));
        return;
    }
    const GLenum first =
        texture.is(TextureKind::cube) ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + box.z : texture.target();
    for (int face = 0; face < box.depth; ++face) {
        glTexSubImage2D(first + face, request.level, box.x, box.y, box.width, box.height,
                        format.gl_format, format.gl_type(),
                        as_pointer(layout.offset + face * layout.slice_pitch));
    }
}

void PixelCopier::fill_renderbuffer(const Request& request, GLuint buffer) {
    if (!relay_framebuffer_) {
        TextureSpec spec = image_.spec();
        spec.kind = TextureKind::texture_2d;
        relay_.allocate(spec);
        relay_framebuffer_ = gl::Object(image_.context(), gl::ObjectKind::framebuffer);
        attach_to(relay_framebuffer_.name(), relay_);
    }
    upload(relay_, request, buffer);
    const Box& box = request.box;
    if (copies_images_) {
        glCopyImageSubData(relay_.name(), relay_.target(), 0, box.x, box.y, 0, image_.name(),
                           GL_RENDERBUFFER, 0, box.x, box.y, 0, box.width, box.height, 1);
        return;
    }
    const gl::Bound read(GL_READ_FRAMEBUFFER, relay_framebuffer_.name());
    const gl::Bound draw(GL_DRAW_FRAMEBUFFER, framebuffer_.name());
    const gl::Disabled no_scissor(GL_SCISSOR_TEST);
    const gl::Disabled no_discard(GL_RASTERIZER_DISCARD);
    const gl::Disabled no_encoding(GL_FRAMEBUFFER_SRGB);
    const int right = box.x + box.width;
    const int top = box.y + box.height;
    glBlitFramebuffer(box.x, box.y, right, top, box.x, box.y, right, top,
                      image_.format().is_depth() ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

}  // namespace lightwell::share
