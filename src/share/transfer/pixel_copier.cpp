#include "share/transfer/pixel_copier.hpp"

#include <limits>

#include "gl/features.hpp"
#include "share/route/settings.hpp"
#include "share/transfer/attached.hpp"

namespace lightwell::share {
namespace {

bool can_use(gl::Since version, const char* extension) {
    return !is_disabled(Capability::texture_extensions) && gl::offers(version, extension);
}

/// NVIDIA's calls that take a cube's face for a layer can stray outside their memory. So
/// `glGetTextureSubImage` gets no legacy format, and no cube but of R, RG or RGBA, which is
/// verified.
bool is_safe_to_read_in_boxes(const ImageStorage& image) {
    const Format& format = image.format();
    return !format.is_legacy() && (format.registers || !image.is(TextureKind::cube));
}

/// Uploads from the bound pixel buffer to the bound texture. Of a cube, the box is one face.
void put_pixels(const ImageStorage& texture, int level, const Box& box, PixelLayout layout,
                BufferPlace from) {
    if (texture.is(TextureKind::texture_3d) || texture.is(TextureKind::array_2d)) {
        glTexSubImage3D(texture.target(), level, box.x, box.y, box.z, box.width, box.height,
                        box.depth, layout.format, layout.type, from.pointer());
        return;
    }
    const GLenum face =
        texture.is(TextureKind::cube) ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + box.z : texture.target();
    glTexSubImage2D(face, level, box.x, box.y, box.width, box.height, layout.format, layout.type,
                    from.pointer());
}

/// From a mapping's texels to a format's `es_layout`, through a texture that takes them unchanged.
struct Repacking {
    PixelFormat carrier;
    TexelEncoding encoding;
};

Repacking repacking_for(const Format& format) {
    if (format.is_depth()) {
        // The upper 24 bits, repeated in the rest.
        const std::string depth = "uint(round(clamp(texel.r, 0.0, 1.0) * 16777215.0))";
        return {PixelFormat::r32f, {1, 32, depth + " << 8 | " + depth + " >> 16"}};
    }
    if (format.id == PixelFormat::rgb10_a2) {
        return {
            PixelFormat::rgba16ui,
            {1, 32,
             "(texel.r * 1023u + 32767u) / 65535u | (texel.g * 1023u + 32767u) / 65535u << 10 | "
             "(texel.b * 1023u + 32767u) / 65535u << 20 | (texel.a * 3u + 32767u) / 65535u << 30"}};
    }
    const int bits = 8 * static_cast<int>(size_of(format.dtype));
    return {bits == 8    ? PixelFormat::rgba8ui
            : bits == 16 ? PixelFormat::rgba16ui
                         : PixelFormat::rgba32ui,
            {3, bits, "texel[part]"}};
}

}  // namespace

PixelCopier::PixelCopier(const ImageStorage& image)
    : image_(image),
      is_es_(gl::is_es()),
      reads_boxes_(can_use({.desktop = 45}, "GL_ARB_get_texture_sub_image") &&
                   is_safe_to_read_in_boxes(image)),
      copies_images_(can_use({.desktop = 43, .es = 32}, "GL_ARB_copy_image") &&
                     !image.format().is_depth()),
      reader_(image.context()),
      relay_(image.context()),
      repacker_(image.context()),
      repacked_(image.context()) {}

PixelCopier::Layout PixelCopier::layout_of(const Request& request) const {
    const Box& box = request.box;
    const std::int64_t texel = image_.format().texel_bytes();
    // glGetTextureSubImage counts the buffer's bytes in an int.
    const bool reads_box = reads_boxes_ && texel * box.width * box.height * box.depth <=
                                               std::numeric_limits<GLsizei>::max();
    Box held = box;
    if (!reads_box && !is_es_ && request.access != Access::overwrite &&
        !image_.is(TextureKind::renderbuffer)) {
        held = image_.extent(request.level);
    }
    const std::int64_t row = held.width * texel;
    const std::int64_t slice = held.height * row;
    return {held, row, slice,
            (box.z - held.z) * slice + (box.y - held.y) * row + (box.x - held.x) * texel,
            held.depth * slice};
}

void PixelCopier::pack(const Request& request, GLuint buffer, std::int64_t start) {
    const gl::ErrorScope errors;
    if (image_.is(TextureKind::renderbuffer)) {
        const Attached source(GL_READ_FRAMEBUFFER, image_);
        reader_.read_framebuffer(image_.format(), image_.spec().format, request.box,
                                 {buffer, start});
        return errors.check("read a renderbuffer");
    }
    if (is_es_) {
        reader_.read_texture(image_, request.level, request.box, {buffer, start});
    } else {
        get_texture_image(request, {buffer, start});
    }
    errors.check("read a texture");
}

void PixelCopier::get_texture_image(const Request& request, BufferPlace to) const {
    const Format& format = image_.format();
    const Layout layout = layout_of(request);
    const Box& box = layout.held;
    const gl::PixelStore store(gl::PixelDirection::pack, to.name);
    const gl::Bound bound(image_.target(), image_.name());
    if (reads_boxes_ && layout.bytes <= std::numeric_limits<GLsizei>::max()) {
        glGetTextureSubImage(image_.name(), request.level, box.x, box.y, box.z, box.width,
                             box.height, box.depth, format.gl_format, format.gl_type(),
                             static_cast<GLsizei>(layout.bytes), to.pointer());
    } else if (image_.is(TextureKind::cube)) {
        for (int face = request.box.z; face < request.box.z + request.box.depth; ++face) {
            glGetTexImage(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, request.level, format.gl_format,
                          format.gl_type(), to.after(face * layout.slice_pitch).pointer());
        }
    } else {
        glGetTexImage(image_.target(), request.level, format.gl_format, format.gl_type(),
                      to.pointer());
    }
}

void PixelCopier::unpack(const Request& request, GLuint buffer, std::int64_t start) {
    const gl::ErrorScope errors;
    if (image_.is(TextureKind::renderbuffer)) {
        fill_renderbuffer(request, {buffer, start});
    } else {
        upload(image_, request, {buffer, start});
    }
    errors.check("write a texture");
}

void PixelCopier::upload(const ImageStorage& texture, const Request& request, BufferPlace from) {
    const Format& format = texture.format();
    const Layout layout = layout_of(request);
    const PixelLayout pixels = is_es_ ? format.es_layout() : format.layout();
    const bool repacks = pixels != format.layout() && !format.is_legacy();
    Box part = request.box;
    if (repacks || texture.is(TextureKind::cube)) {
        part.depth = 1;
    }
    for (int done = 0; done < request.box.depth; done += part.depth) {
        part.z = request.box.z + done;
        BufferPlace source = from.after(layout.offset + done * layout.slice_pitch);
        if (repacks) {
            source = {repack_for_es(part, source)};
        }
        const gl::PixelStore store(gl::PixelDirection::unpack, source.name, layout.held.width,
                                   layout.held.height);
        const gl::Bound bound(texture.target(), texture.name());
        put_pixels(texture, request.level, part, pixels, source);
    }
}

GLuint PixelCopier::repack_for_es(const Box& box, BufferPlace from) {
    const Repacking repacking = repacking_for(image_.format());
    const Box corner{.width = box.width, .height = box.height};
    reserve_relay(repacked_, repacking.carrier, corner);
    const gl::PixelStore store(gl::PixelDirection::unpack, from.name);
    const gl::Bound bound(repacked_.target(), repacked_.name());
    put_pixels(repacked_, 0, corner, repacked_.format().layout(), from);
    return repacker_.record(repacked_, 0, corner, repacking.encoding);
}

void PixelCopier::fill_renderbuffer(const Request& request, BufferPlace from) {
    reserve_relay(relay_, image_.spec().format, image_.extent(0));
    upload(relay_, request, from);
    const Box& box = request.box;
    if (copies_images_) {
        glCopyImageSubData(relay_.name(), relay_.target(), 0, box.x, box.y, 0, image_.name(),
                           GL_RENDERBUFFER, 0, box.x, box.y, 0, box.width, box.height, 1);
        return;
    }
    const Attached source(GL_READ_FRAMEBUFFER, relay_);
    blit_into(image_, box);
}

}  // namespace lightwell::share
