#include "share/route/formats.hpp"

#include <algorithm>
#include <array>

#include "core/errors.hpp"

namespace lightwell {
namespace share {
namespace {

// clang-format off
#define LIGHTWELL_ROW(name, dtype, channels, gl_format, registers, meaning) \
    Format{PixelFormat::name, #name, DType::dtype, channels, gl_format, registers, Meaning::meaning}

#define LIGHTWELL_FORMAT(name, dtype, channels, gl_format) \
    LIGHTWELL_ROW(name, dtype, channels, gl_format, false, rgba)

#define LIGHTWELL_TEN_FORMATS(base, channels, plain, integer, registers, meaning) \
    LIGHTWELL_ROW(base##8, uint8, channels, plain, registers, meaning),           \
    LIGHTWELL_ROW(base##16, uint16, channels, plain, registers, meaning),         \
    LIGHTWELL_ROW(base##16f, float16, channels, plain, registers, meaning),       \
    LIGHTWELL_ROW(base##32f, float32, channels, plain, registers, meaning),       \
    LIGHTWELL_ROW(base##8ui, uint8, channels, integer, registers, meaning),       \
    LIGHTWELL_ROW(base##16ui, uint16, channels, integer, registers, meaning),     \
    LIGHTWELL_ROW(base##32ui, uint32, channels, integer, registers, meaning),     \
    LIGHTWELL_ROW(base##8i, int8, channels, integer, registers, meaning),         \
    LIGHTWELL_ROW(base##16i, int16, channels, integer, registers, meaning),       \
    LIGHTWELL_ROW(base##32i, int32, channels, integer, registers, meaning)

#define LIGHTWELL_LEGACY_FORMATS(base, channels, plain, integer) \
    LIGHTWELL_TEN_FORMATS(base, channels, plain, integer, true, base)

constexpr std::array formats{
    LIGHTWELL_TEN_FORMATS(r, 1, GL_RED, GL_RED_INTEGER, true, rgba),
    LIGHTWELL_TEN_FORMATS(rg, 2, GL_RG, GL_RG_INTEGER, true, rgba),
    LIGHTWELL_TEN_FORMATS(rgba, 4, GL_RGBA, GL_RGBA_INTEGER, true, rgba),
    LIGHTWELL_TEN_FORMATS(rgb, 3, GL_RGBA, GL_RGBA_INTEGER, false, rgba),
    LIGHTWELL_FORMAT(r8_snorm, int8, 1, GL_RED),
    LIGHTWELL_FORMAT(r16_snorm, int16, 1, GL_RED),
    LIGHTWELL_FORMAT(rg8_snorm, int8, 2, GL_RG),
    LIGHTWELL_FORMAT(rg16_snorm, int16, 2, GL_RG),
    LIGHTWELL_FORMAT(rgba8_snorm, int8, 4, GL_RGBA),
    LIGHTWELL_FORMAT(rgba16_snorm, int16, 4, GL_RGBA),
    LIGHTWELL_FORMAT(srgb8, uint8, 3, GL_RGBA),
    LIGHTWELL_FORMAT(srgb8_alpha8, uint8, 4, GL_RGBA),
    LIGHTWELL_FORMAT(rgb10_a2, uint16, 4, GL_RGBA),
    LIGHTWELL_FORMAT(r11f_g11f_b10f, float32, 3, GL_RGBA),
    LIGHTWELL_FORMAT(depth_component16, uint16, 1, GL_DEPTH_COMPONENT),
    LIGHTWELL_FORMAT(depth_component24, float32, 1, GL_DEPTH_COMPONENT),
    LIGHTWELL_FORMAT(depth_component32, float32, 1, GL_DEPTH_COMPONENT),
    LIGHTWELL_FORMAT(depth_component32f, float32, 1, GL_DEPTH_COMPONENT),
    LIGHTWELL_FORMAT(depth24_stencil8, float32, 1, GL_DEPTH_COMPONENT),
    LIGHTWELL_FORMAT(depth32f_stencil8, float32, 1, GL_DEPTH_COMPONENT),
    LIGHTWELL_LEGACY_FORMATS(luminance, 1, GL_LUMINANCE, GL_LUMINANCE_INTEGER_EXT),
    LIGHTWELL_LEGACY_FORMATS(luminance_alpha, 2, GL_LUMINANCE_ALPHA,
                             GL_LUMINANCE_ALPHA_INTEGER_EXT),
    LIGHTWELL_LEGACY_FORMATS(alpha, 1, GL_ALPHA, GL_ALPHA_INTEGER),
    LIGHTWELL_LEGACY_FORMATS(intensity, 1, GL_RED, GL_RED_INTEGER),
};
// clang-format on

GLint sized(GLint internal_format) {
    switch (internal_format) {
        case GL_RED: return GL_R8;
        case GL_RG: return GL_RG8;
        case 3:
        case GL_RGB: return GL_RGB8;
        case 4:
        case GL_RGBA: return GL_RGBA8;
        case 1:
        case GL_LUMINANCE: return GL_LUMINANCE8;
        case 2:
        case GL_LUMINANCE_ALPHA: return GL_LUMINANCE8_ALPHA8;
        case GL_ALPHA: return GL_ALPHA8;
        case GL_INTENSITY: return GL_INTENSITY8;
        case GL_SRGB: return GL_SRGB8;
        case GL_SRGB_ALPHA: return GL_SRGB8_ALPHA8;
        case GL_DEPTH_COMPONENT: return GL_DEPTH_COMPONENT24;
        case GL_DEPTH_STENCIL: return GL_DEPTH24_STENCIL8;
        default: return internal_format;
    }
}

DType nearest_stored_type(DType dtype) {
    switch (dtype) {
        case DType::boolean: return DType::uint8;
        case DType::int64: return DType::int32;
        case DType::uint64: return DType::uint32;
        case DType::bfloat16:
        case DType::float64: return DType::float32;
        default: return dtype;
    }
}

}  // namespace

GLenum Format::gl_type() const {
    switch (dtype) {
        case DType::int8: return GL_BYTE;
        case DType::uint8: return GL_UNSIGNED_BYTE;
        case DType::int16: return GL_SHORT;
        case DType::uint16: return GL_UNSIGNED_SHORT;
        case DType::int32: return GL_INT;
        case DType::uint32: return GL_UNSIGNED_INT;
        case DType::float16: return GL_HALF_FLOAT;
        default: return GL_FLOAT;
    }
}

bool Format::is_integer() const {
    return gl_format == GL_RED_INTEGER || gl_format == GL_RG_INTEGER ||
           gl_format == GL_RGBA_INTEGER || gl_format == GL_LUMINANCE_INTEGER_EXT ||
           gl_format == GL_LUMINANCE_ALPHA_INTEGER_EXT || gl_format == GL_ALPHA_INTEGER;
}

bool Format::is_srgb() const {
    return id == PixelFormat::srgb8 || id == PixelFormat::srgb8_alpha8;
}

PixelLayout Format::es_layout() const {
    switch (id) {
        case PixelFormat::rgb10_a2: return {GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV};
        case PixelFormat::depth_component24:
        case PixelFormat::depth_component32: return {GL_DEPTH_COMPONENT, GL_UNSIGNED_INT};
        case PixelFormat::depth24_stencil8: return {GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8};
        case PixelFormat::depth32f_stencil8:
            return {GL_DEPTH_STENCIL, GL_FLOAT_32_UNSIGNED_INT_24_8_REV};
        default: break;
    }
    if (channels == 3) {
        return {static_cast<GLenum>(is_integer() ? GL_RGB_INTEGER : GL_RGB), gl_type()};
    }
    // A legacy format has half floats only from an extension, which gave them another number.
    return {gl_format, is_legacy() && dtype == DType::float16 ? GL_HALF_FLOAT_OES : gl_type()};
}

bool Format::has_stencil() const {
    return id == PixelFormat::depth24_stencil8 || id == PixelFormat::depth32f_stencil8;
}

std::span<const Format> all_formats() {
    return formats;
}

const Format* find_format(GLint internal_format) {
    const auto* found = std::ranges::find(formats, sized(internal_format), [](const Format& each) {
        return static_cast<GLint>(each.id);
    });
    return found != formats.end() ? found : nullptr;
}

const Format& format_of(PixelFormat id) {
    const Format* format = find_format(static_cast<GLint>(id));
    if (format == nullptr) {
        core::fail(ErrorKind::invalid_argument, "{:#06x} is not a PixelFormat",
                   static_cast<unsigned>(id));
    }
    return *format;
}

}  // namespace share

std::string_view to_string(PixelFormat format) {
    return share::format_of(format).name;
}

PixelFormat format_for(DType dtype, int channels) {
    // Normalised formats come first in the table, and any sampler can read them.
    for (const share::Format& format : share::formats) {
        if (format.dtype == share::nearest_stored_type(dtype) &&
            format.channels == (channels == 3 ? 4 : channels)) {
            return format.id;
        }
    }
    core::fail(ErrorKind::invalid_argument, "no texture has {} channels of {}; it has 1 to 4",
               channels, to_string(dtype));
}

}  // namespace lightwell
