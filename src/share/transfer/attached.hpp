#pragma once

#include "gl/guards.hpp"
#include "share/route/image_storage.hpp"

namespace lightwell::share {

/// Binds a framebuffer of one layer of an image, for as long as it lives. None is kept for longer,
/// as the contexts of a share group do not share framebuffers.
class Attached : gl::Guard {
public:
    /// `target` is GL_READ_FRAMEBUFFER or GL_DRAW_FRAMEBUFFER.
    Attached(GLenum target, const ImageStorage& image, int level = 0, int layer = 0);

private:
    gl::Object framebuffer_;
    gl::Bound bound_;
};

/// Copies a rectangle as it is stored, from the bound read framebuffer to the same place in
/// `image`.
void blit_into(const ImageStorage& image, const Box& box);

}  // namespace lightwell::share
