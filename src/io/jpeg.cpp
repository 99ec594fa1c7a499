#include <turbojpeg.h>

#include <memory>

#include "core/errors.hpp"
#include "core/trace.hpp"
#include "io/encode.hpp"

namespace lightwell::io {

std::string encode_jpeg(const void* rgba, int width, int height, int quality) {
    const core::TraceRange range("encode_jpeg");
    const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
    const int sampling = halves_color(quality) ? TJSAMP_420 : TJSAMP_444;
    // Room for the worst case, of which only the pages that are written cost anything.
    unsigned long size = tjBufSize(width, height, sampling);
    const auto room = std::make_unique_for_overwrite<unsigned char[]>(size);
    unsigned char* bytes = room.get();
    if (!encoder ||
        tjCompress2(encoder.get(), static_cast<const unsigned char*>(rgba), width, 0, height,
                    TJPF_RGBX, &bytes, &size, sampling, quality, TJFLAG_NOREALLOC) != 0) {
        core::fail(ErrorKind::out_of_memory, "cannot encode a JPEG: {}",
                   tjGetErrorStr2(encoder.get()));
    }
    return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace lightwell::io
