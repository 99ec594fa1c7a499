#pragma once

#include <lightwell/plot/size.hpp>
#include <lightwell/share/ring.hpp>

#include "gl/object.hpp"
#include "plot/canvas/geometry.hpp"

namespace lightwell::view {

/// Copies a frame to the bound framebuffer, with a trivial shader that reads the shared buffer in
/// place. It is for a context of Lightwell's own, which must be current for every call.
class Blitter {
public:
    explicit Blitter(const gl::Context& context);

    /// Throws `too_large` for a frame that this OpenGL cannot read or show.
    void check_size(Size size) const;

    /// The size, cut down if need be to one that this OpenGL can read and show.
    [[nodiscard]] Size nearest_size(Size size) const;

    /// Stretches the frame over that part of a framebuffer of the size `target`.
    void blit(const RingFrame& frame, DType dtype, const plot::Rect& area, Size target) const;

private:
    gl::Object program_;
    gl::Object vertex_array_;
    gl::Object texture_;
    GLint size_uniform_;
    GLint most_pixels_;
    GLint longest_side_;
};

}  // namespace lightwell::view
