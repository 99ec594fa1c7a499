#pragma once

#include <cstdint>
#include <string_view>

#include <lightwell/core/dtype.hpp>

namespace lightwell {

/// A texture's internal format. The values are OpenGL's own.
enum class PixelFormat : std::uint16_t {
    // CUDA addresses these in place.
    r8 = 0x8229,
    r16 = 0x822A,
    r16f = 0x822D,
    r32f = 0x822E,
    r8ui = 0x8232,
    r16ui = 0x8234,
    r32ui = 0x8236,
    r8i = 0x8231,
    r16i = 0x8233,
    r32i = 0x8235,
    rg8 = 0x822B,
    rg16 = 0x822C,
    rg16f = 0x822F,
    rg32f = 0x8230,
    rg8ui = 0x8238,
    rg16ui = 0x823A,
    rg32ui = 0x823C,
    rg8i = 0x8237,
    rg16i = 0x8239,
    rg32i = 0x823B,
    rgba8 = 0x8058,
    rgba16 = 0x805B,
    rgba16f = 0x881A,
    rgba32f = 0x8814,
    rgba8ui = 0x8D7C,
    rgba16ui = 0x8D76,
    rgba32ui = 0x8D70,
    rgba8i = 0x8D8E,
    rgba16i = 0x8D88,
    rgba32i = 0x8D82,
    // These go through a shared pixel buffer.
    rgb8 = 0x8051,
    rgb16 = 0x8054,
    rgb16f = 0x881B,
    rgb32f = 0x8815,
    rgb8ui = 0x8D7D,
    rgb16ui = 0x8D77,
    rgb32ui = 0x8D71,
    rgb8i = 0x8D8F,
    rgb16i = 0x8D89,
    rgb32i = 0x8D83,
    r8_snorm = 0x8F94,
    r16_snorm = 0x8F98,
    rg8_snorm = 0x8F95,
    rg16_snorm = 0x8F99,
    rgba8_snorm = 0x8F97,
    rgba16_snorm = 0x8F9B,
    srgb8 = 0x8C41,
    srgb8_alpha8 = 0x8C43,
    rgb10_a2 = 0x8059,
    r11f_g11f_b10f = 0x8C3A,
    depth_component16 = 0x81A5,
    depth_component24 = 0x81A6,
    depth_component32 = 0x81A7,
    depth_component32f = 0x8CAC,
    // Only their depth is shared, and only for reading.
    depth24_stencil8 = 0x88F0,
    depth32f_stencil8 = 0x8CAD,
    // The legacy formats, which a core profile lacks. CUDA addresses these in place too.
    luminance8 = 0x8040,
    luminance16 = 0x8042,
    luminance16f = 0x881E,
    luminance32f = 0x8818,
    luminance8ui = 0x8D80,
    luminance16ui = 0x8D7A,
    luminance32ui = 0x8D74,
    luminance8i = 0x8D92,
    luminance16i = 0x8D8C,
    luminance32i = 0x8D86,
    luminance_alpha8 = 0x8045,
    luminance_alpha16 = 0x8048,
    luminance_alpha16f = 0x881F,
    luminance_alpha32f = 0x8819,
    luminance_alpha8ui = 0x8D81,
    luminance_alpha16ui = 0x8D7B,
    luminance_alpha32ui = 0x8D75,
    luminance_alpha8i = 0x8D93,
    luminance_alpha16i = 0x8D8D,
    luminance_alpha32i = 0x8D87,
    alpha8 = 0x803C,
    alpha16 = 0x803E,
    alpha16f = 0x881C,
    alpha32f = 0x8816,
    alpha8ui = 0x8D7E,
    alpha16ui = 0x8D78,
    alpha32ui = 0x8D72,
    alpha8i = 0x8D90,
    alpha16i = 0x8D8A,
    alpha32i = 0x8D84,
    intensity8 = 0x804B,
    intensity16 = 0x804D,
    intensity16f = 0x881D,
    intensity32f = 0x8817,
    intensity8ui = 0x8D7F,
    intensity16ui = 0x8D79,
    intensity32ui = 0x8D73,
    intensity8i = 0x8D91,
    intensity16i = 0x8D8B,
    intensity32i = 0x8D85,
};

/// The enumerator's name. Throws `invalid_argument` for any other value.
[[nodiscard]] std::string_view to_string(PixelFormat format);

/// The format that CUDA addresses in place and that best keeps such elements, with 1 to 4 channels.
/// Three channels get a fourth, and 64-bit elements 32 bits.
[[nodiscard]] PixelFormat format_for(DType dtype, int channels);

}  // namespace lightwell
