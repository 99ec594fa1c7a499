#pragma once

#include <optional>
#include <string>

#include <lightwell/share/texture.hpp>

#include "gl/object.hpp"
#include "share/route/attachment.hpp"
#include "share/route/formats.hpp"

namespace lightwell::share {

/// Such as "640x480 rgba8" or "8x8x6 r32f with 4 levels".
[[nodiscard]] std::string describe(const TextureSpec& spec);

/// Such as "texture 3" or "renderbuffer 1".
[[nodiscard]] std::string image_label(TextureKind kind, GLuint name);

/// The width and height of one level of a texture or renderbuffer that is bound. Of a cube,
/// `target` is a face.
[[nodiscard]] Box bound_level_extent(GLenum target, int level);

/// A texture or renderbuffer and its shape. The context must be current for all but the destructor.
class ImageStorage {
public:
    explicit ImageStorage(gl::ContextState& context) : context_(&context) {}

    [[nodiscard]] gl::ContextState& context() const { return *context_; }
    [[nodiscard]] GLuint name() const { return name_; }
    [[nodiscard]] GLenum target() const { return static_cast<GLenum>(spec_.kind); }
    [[nodiscard]] const TextureSpec& spec() const { return spec_; }
    [[nodiscard]] const Format& format() const { return *format_; }
    [[nodiscard]] bool is(TextureKind kind) const { return spec_.kind == kind; }

    /// All texels of a level.
    [[nodiscard]] Box extent(int level) const;

    /// Returns `spec` as `spec()` would report it. Throws `invalid_argument` or `too_large`.
    [[nodiscard]] static TextureSpec checked(TextureSpec spec);
    /// How many levels it should have at another size, so that a complete texture stays complete.
    [[nodiscard]] int levels_for(const TextureSpec& resized) const;
    /// One of `glGetTexParameteriv`'s. Not for a renderbuffer.
    [[nodiscard]] GLint parameter(GLenum name) const;

    /// Gives it new storage, making the object if there is none. `spec` is checked already.
    void allocate(const TextureSpec& spec);
    /// Takes the object as it now is. Throws `invalid_argument` if it cannot be shared.
    void adopt(TextureKind kind, GLuint name);
    void delete_if_owned() noexcept { owned_ = {}; }

    [[nodiscard]] bool exists() const;
    /// What OpenGL says now; nothing if the name has gone to another kind of texture. Where
    /// it cannot say, `spec()`.
    [[nodiscard]] std::optional<TextureSpec> query() const;

private:
    [[nodiscard]] bool can_be_queried() const;
    void specify_level(int level) const;
    void set_sampling() const;

    gl::ContextState* context_;
    gl::Object owned_;
    GLuint name_ = 0;
    TextureSpec spec_;
    const Format* format_ = nullptr;
};

}  // namespace lightwell::share
