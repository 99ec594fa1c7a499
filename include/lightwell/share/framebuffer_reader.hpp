#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <lightwell/share/buffer.hpp>
#include <lightwell/share/transfer.hpp>

namespace lightwell {

namespace share {
class PixelReader;
}

/// Reads what OpenGL rendered into arrays, through a shared pixel buffer that it keeps.
/// Conversion, order and `options` are those of `Texture::read`, with no level or layer.
class FramebufferReader {
public:
    explicit FramebufferReader(gl::Context context, const ShareOptions& options = {});

    /// Reads the framebuffer's `glReadBuffer`; 0 is the window's. Resolve a multisampled
    /// framebuffer object first.
    void read_color(std::uint32_t gl_framebuffer, const MutableArrayView& array,
                    const TransferOptions& options = {});

    /// Reads depth, from 0 to 1, as one channel.
    void read_depth(std::uint32_t gl_framebuffer, const MutableArrayView& array,
                    const TransferOptions& options = {});

    [[nodiscard]] Route route() const;
    [[nodiscard]] RouteReport route_report() const;

private:
    void read(std::uint32_t framebuffer, bool depth, const MutableArrayView& array,
              const TransferOptions& options);

    gl::Context context_;
    ShareOptions options_;
    std::optional<Buffer> pixels_;
    std::shared_ptr<share::PixelReader> reader_;
};

}  // namespace lightwell
