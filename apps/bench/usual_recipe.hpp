#pragma once

#include <epoxy/gl.h>

#include <lightwell/core/array.hpp>

struct cudaGraphicsResource;

namespace bench {

[[nodiscard]] GLuint use_new_program(const char* vertex_source, const char* fragment_source);

/// Also sets the viewport to all of it.
void bind_new_framebuffer(int width, int height, GLuint& framebuffer, GLuint& renderbuffer);

/// Interop as it is written by hand: a kernel colours the field into a mapped pixel buffer, which
/// is uploaded to a texture and drawn. The range is fixed. Its context must be current.
class UsualRecipe {
public:
    UsualRecipe(const lightwell::Array& field, int framebuffer_side);
    ~UsualRecipe();
    UsualRecipe(const UsualRecipe&) = delete;
    UsualRecipe& operator=(const UsualRecipe&) = delete;

    void upload();
    void draw() const;

private:
    lightwell::Array field_;
    lightwell::Array table_;
    int side_;
    GLuint buffer_ = 0;
    GLuint texture_ = 0;
    GLuint renderbuffer_ = 0;
    GLuint framebuffer_ = 0;
    GLuint vertex_array_ = 0;
    GLuint program_ = 0;
    cudaGraphicsResource* resource_ = nullptr;
};

}  // namespace bench
