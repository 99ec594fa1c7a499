#pragma once

#include <epoxy/gl.h>

#include <span>

#include <lightwell/share/pixel_format.hpp>

namespace lightwell::share {

/// What the channels of a format stand for. All but the first are legacy formats.
enum class Meaning : std::uint8_t { rgba, luminance, luminance_alpha, alpha, intensity };

/// The `format` and `type` of OpenGL's pixel transfers.
struct PixelLayout {
    GLenum format;
    GLenum type;

    friend bool operator==(const PixelLayout&, const PixelLayout&) = default;
};

/// A format, and how its texels lie in a CUDA array or a pixel buffer.
struct Format {
    PixelFormat id;
    std::string_view name;
    DType dtype;
    int channels;  ///< That mean something.
    GLenum gl_format;
    bool registers;  ///< Whether it is one that CUDA's manual lists.
    Meaning meaning;

    [[nodiscard]] int stored_channels() const { return channels == 3 ? 4 : channels; }
    [[nodiscard]] std::int64_t texel_bytes() const { return stored_channels() * size_of(dtype); }
    [[nodiscard]] GLenum gl_type() const;
    [[nodiscard]] bool is_integer() const;
    [[nodiscard]] bool is_depth() const { return gl_format == GL_DEPTH_COMPONENT; }
    [[nodiscard]] bool has_stencil() const;
    [[nodiscard]] bool is_srgb() const;
    [[nodiscard]] bool is_legacy() const { return meaning != Meaning::rgba; }

    [[nodiscard]] PixelLayout layout() const { return {gl_format, gl_type()}; }
    /// The nearest to that which OpenGL ES uploads, as it converts next to nothing.
    [[nodiscard]] PixelLayout es_layout() const;
};

[[nodiscard]] std::span<const Format> all_formats();

/// Also takes unsized formats, for what drivers make of them. Null if it is not supported.
[[nodiscard]] const Format* find_format(GLint internal_format);

/// Throws `invalid_argument` for a value outside the enumeration.
[[nodiscard]] const Format& format_of(PixelFormat id);

}  // namespace lightwell::share
