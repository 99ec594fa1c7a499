#pragma once

#include <span>

#include "share/route/formats.hpp"
#include "share/transfer/pixel_array.hpp"

/// Runs the kernels that copy between an array and mapped texels, on the array's queue.
namespace lightwell::share {

/// The texels of a mapping's box.
struct MappedTexels {
    const Format& format;
    Box box;
    Location location;
    Attachment* attachment = nullptr;  ///< Needed if the location is a CUDA array.
    bool is_3d = false;
};

/// For a kernel. Of a CUDA array, they are in the layer that the attachment has selected.
[[nodiscard]] Texels texels_for_kernel(const MappedTexels& mapped);

/// One kernel serves many copies, as the driver's own each take several microseconds. They count
/// as `copied_bytes`.
void copy_all(const core::Queue& queue, std::span<const TexelCopy> copies);

void write_texels(const MappedTexels& to, const PixelArray& from, const TransferOptions& options);

/// The planes are not flipped.
void write_nv12_texels(const MappedTexels& to, const PixelArray& luma, const PixelArray& chroma,
                       YuvEncoding encoding, bool flip);

void read_texels(const PixelArray& to, const MappedTexels& from, const TransferOptions& options);

}  // namespace lightwell::share
