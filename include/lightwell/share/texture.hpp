#pragma once

#include <cstdint>

#include <lightwell/core/array.hpp>
#include <lightwell/share/image_mapping.hpp>
#include <lightwell/share/pixel_format.hpp>
#include <lightwell/share/shared.hpp>
#include <lightwell/share/transfer.hpp>

namespace lightwell {

/// The values are OpenGL's targets.
enum class TextureKind : std::uint16_t {
    texture_2d = 0x0DE1,
    rectangle = 0x84F5,
    cube = 0x8513,
    texture_3d = 0x806F,
    array_2d = 0x8C1A,
    renderbuffer = 0x8D41,
};

struct TextureSpec {
    TextureKind kind = TextureKind::texture_2d;
    PixelFormat format = PixelFormat::rgba8;
    int width = 0;
    int height = 0;
    int depth = 1;  ///< Slices or layers. A cube reports 6, and is created with 1 or 6.
    int levels = 1;

    friend bool operator==(const TextureSpec&, const TextureSpec&) = default;
};

struct SubImage {
    int level = 0;
    int layer = 0;  ///< Or cube face. 0 for a 3D texture.
};

/// An OpenGL texture or renderbuffer that CUDA, OpenCL or the CPU can map, write and read.
class Texture : public Shared {
public:
    /// It is complete for sampling and clamps to its edge; the contents start out undefined.
    /// Throws `too_large` past OpenGL's limits.
    [[nodiscard]] static Texture create(const gl::Context& context, const TextureSpec& spec,
                                        const ShareOptions& options = {});

    /// Shares a texture or renderbuffer that stays yours. It must have storage, of one sample.
    /// Throws `unavailable` for a texture in OpenGL ES 3.0, which cannot tell its size.
    [[nodiscard]] static Texture adopt(const gl::Context& context, std::uint32_t gl_name,
                                       TextureKind kind = TextureKind::texture_2d,
                                       const ShareOptions& options = {});

    /// A texture that holds the array, in the format that `format_for` picks: 2D, or 3D for an
    /// array with slices.
    [[nodiscard]] static Texture from_array(const gl::Context& context, const ArrayView& array,
                                            const TransferOptions& transfer = {},
                                            const ShareOptions& options = {});

    [[nodiscard]] TextureSpec spec() const;

    /// Ordered as `Buffer::map`.
    ImageMapping map(Stream stream, Access access, SubImage part = {}) const;

    /// Converts and copies an array of any strides, on its own device and in its stream's order.
    /// One channel fills red, green and blue; other missing colours are 0, and missing alpha is 1.
    /// Luminance and intensity take the red.
    void write(const ArrayView& array, const TransferOptions& options = {}) const;

    /// As `write`, from uint8 planes of (height, width) and (height / 2, width / 2, 2), rounded
    /// up, on one stream. Each chroma sample colours its four texels.
    void write_nv12(const ArrayView& luma, const ArrayView& chroma, YuvEncoding encoding = {},
                    const TransferOptions& options = {}) const;

    /// The reverse of `write`. For CUDA memory it only queues the work on the array's stream.
    void read(const MutableArrayView& array, const TransferOptions& options = {}) const;

    /// What `map` would cover, as a new array of (height, width) or (height, width, channels),
    /// with depth in front for a 3D texture.
    [[nodiscard]] Array read(Device device, SubImage part = {}) const;

    /// Gives it new storage under the same GL name, with undefined contents. A `depth` of 0 keeps
    /// the depth. Levels come and go so that a complete texture stays complete.
    void resize(int width, int height, int depth = 0) const;

private:
    using Shared::Shared;
};

}  // namespace lightwell
