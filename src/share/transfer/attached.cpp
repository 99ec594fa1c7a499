#include "share/transfer/attached.hpp"

namespace lightwell::share {

Attached::Attached(GLenum target, const ImageStorage& image, int level, int layer)
    : framebuffer_(image.context(), gl::ObjectKind::framebuffer),
      bound_(target, framebuffer_.name()) {
    const bool is_depth = image.format().is_depth();
    const GLenum point = is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    if (image.is(TextureKind::renderbuffer)) {
        glFramebufferRenderbuffer(target, point, GL_RENDERBUFFER, image.name());
    } else if (image.is(TextureKind::texture_3d) || image.is(TextureKind::array_2d)) {
        glFramebufferTextureLayer(target, point, image.name(), level, layer);
    } else {
        const GLenum face =
            image.is(TextureKind::cube) ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer : image.target();
        glFramebufferTexture2D(target, point, face, image.name(), level);
    }
    if (is_depth) {  // Before OpenGL 4.1, a missing colour buffer leaves it incomplete.
        const gl::Bound read(GL_READ_FRAMEBUFFER, framebuffer_.name());
        const gl::Bound draw(GL_DRAW_FRAMEBUFFER, framebuffer_.name());
        const GLenum none = GL_NONE;
        glReadBuffer(none);
        glDrawBuffers(1, &none);
    }
}

void blit_into(const ImageStorage& image, const Box& box) {
    const Attached target(GL_DRAW_FRAMEBUFFER, image);
    const gl::Disabled no_scissor(GL_SCISSOR_TEST);
    const gl::Disabled no_discard(GL_RASTERIZER_DISCARD);
    const gl::Disabled no_encoding(GL_FRAMEBUFFER_SRGB);
    const int right = box.x + box.width;
    const int top = box.y + box.height;
    glBlitFramebuffer(box.x, box.y, right, top, box.x, box.y, right, top,
                      image.format().is_depth() ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

}  // namespace lightwell::share
