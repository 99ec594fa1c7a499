#pragma once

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

void write_texels(const MappedTexels& to, const PixelArray& from, const TransferOptions& options);

/// The planes are not flipped.
void write_nv12_texels(const MappedTexels& to, const PixelArray& luma, const PixelArray& chroma,
                       YuvEncoding encoding, bool flip);

void read_texels(const PixelArray& to, const MappedTexels& from, const TransferOptions& options);

}  // namespace lightwell::share
