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
};

/// The enumerator's name. Throws `invalid_argument` for any other value.
[[nodiscard]] std::string_view to_string(PixelFormat format);

/// The format that CUDA addresses in place and that best keeps such elements, with 1 to 4 channels.
/// Three channels get a fourth, and 64-bit elements 32 bits.
[[nodiscard]] PixelFormat format_for(DType dtype, int channels);

}  // namespace lightwell
