#pragma once

#include "share/transfer/pixel_reader.hpp"

namespace lightwell::share {

/// Has OpenGL copy a request's texels between an image and a pixel buffer, on the GPU.
class PixelCopier {
public:
    /// Where the texels lie in the buffer, from the `start` that `pack` and `unpack` are given.
    struct Layout {
        Box held;  ///< What the buffer holds, which may be more than was asked for.
        std::int64_t row_pitch;
        std::int64_t slice_pitch;
        std::int64_t offset;  ///< Of the request's first texel.
        std::int64_t bytes;
    };

    explicit PixelCopier(const ImageStorage& image);

    [[nodiscard]] Layout layout_of(const Request& request) const;
    void pack(const Request& request, GLuint buffer, std::int64_t start = 0);
    void unpack(const Request& request, GLuint buffer, std::int64_t start = 0);

private:
    void get_texture_image(const Request& request, BufferPlace to) const;
    void upload(const ImageStorage& texture, const Request& request, BufferPlace from);
    /// Returns a buffer that holds one layer in the format's `es_layout`.
    [[nodiscard]] GLuint repack_for_es(const Box& box, BufferPlace from);
    void fill_renderbuffer(const Request& request, BufferPlace from);

    const ImageStorage& image_;
    bool is_es_;
    bool reads_boxes_;
    bool copies_images_;
    PixelReader reader_;
    ImageStorage relay_;  ///< A renderbuffer is written only from a texture.
    TexelShader repacker_;
    ImageStorage repacked_;
};

}  // namespace lightwell::share
