#pragma once

#include <epoxy/gl.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

/// Each guard changes some state of the current context, and puts it back when it leaves scope.
namespace lightwell::gl {

class Guard {
public:
    Guard() = default;
    Guard(const Guard&) = delete;
    Guard& operator=(const Guard&) = delete;
};

[[nodiscard]] GLint get_integer(GLenum name);

/// Counted from 0.
[[nodiscard]] GLint active_texture_unit();

/// Binds an object. `target` is a buffer, texture, renderbuffer, read or draw framebuffer target,
/// or GL_VERTEX_ARRAY, GL_PROGRAM, GL_SAMPLER or GL_TRANSFORM_FEEDBACK. A texture or a sampler goes
/// to the active unit. GL_TEXTURE_BUFFER means the texture.
class Bound : Guard {
public:
    Bound(GLenum target, GLuint name);
    ~Bound();

private:
    GLenum target_;
    GLuint previous_;
};

/// Switches off a capability of `glEnable`; the scissor test, for the first viewport only.
class Disabled : Guard {
public:
    explicit Disabled(GLenum capability);
    ~Disabled();

private:
    GLenum capability_;
    bool was_enabled_;
};

enum class PixelDirection : std::uint8_t { pack, unpack };

/// Binds a pixel buffer, or 0 for client memory, and describes rows with no padding or skips,
/// whose values pass unchanged.
class PixelStore : Guard {
public:
    PixelStore(PixelDirection direction, GLuint buffer, GLint row_length = 0,
               GLint image_height = 0);
    ~PixelStore();

    static constexpr int parameter_count = 7;
    static constexpr int transfer_count = 11;

private:
    std::span<const GLenum> parameters_;
    Bound buffer_;
    std::array<GLint, parameter_count> previous_{};
    /// The settings of `glPixelTransfer`, which only a compatibility context has.
    std::optional<std::array<GLfloat, transfer_count>> previous_transfer_;
    GLenum inversion_ = GL_NONE;  ///< The setting by which the user packs rows upside down.
};

/// Sets the user's unread GL errors aside, so that Lightwell can read its own. On leaving it
/// clears Lightwell's and raises the user's again.
class ErrorScope : Guard {
public:
    ErrorScope();
    ~ErrorScope();

    /// Returns and clears the first error since the scope began, or since the last call.
    [[nodiscard]] GLenum take() const;

    /// Throws `out_of_memory` or `graphics`, "cannot <action>: ...", if there was an error.
    void check(std::string_view action) const;

private:
    std::array<GLenum, 8> users_{};
};

}  // namespace lightwell::gl
