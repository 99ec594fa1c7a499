#include <lightwell/io/png.hpp>

#include <strings.h>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "core/trace.hpp"
#include "io/encode.hpp"
#include "io/output_file.hpp"
#include "io/png_encoder.hpp"

namespace lightwell {
namespace {

ArrayView checked_picture(const ArrayView& rgba) {
    constexpr std::int64_t channels = 4;
    constexpr std::int64_t longest_side = 0x7FFFFFFF;
    const ArrayView view = core::checked(rgba);
    if (view.dtype != DType::uint8 || view.shape.rank() != 3 || view.shape[2] != channels ||
        view.shape[0] == 0 || view.shape[1] == 0) {
        core::fail(ErrorKind::invalid_argument,
                   "a PNG needs uint8 of shape (height, width, 4) with at least one pixel, not {} "
                   "of shape {}",
                   to_string(view.dtype), to_string(view.shape));
    }
    if (view.stream.kind() != DeviceKind::cpu) {
        core::fail(ErrorKind::invalid_argument, "a PNG is written from host memory, not CUDA's");
    }
    if (view.shape[0] > longest_side || view.shape[1] > longest_side) {
        core::fail(ErrorKind::too_large, "the shape {} is past PNG's limit of 2^31 - 1 a side",
                   to_string(view.shape));
    }
    return view;
}

}  // namespace

void write_png(const std::filesystem::path& path, const ArrayView& rgba) {
    const core::TraceRange range("write_png");
    const ArrayView picture = checked_picture(rgba);
    for (const char* other : {".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".bmp", ".webp", ".pdf",
                              ".svg", ".eps", ".mp4", ".webm", ".npy", ".npz"}) {
        if (strcasecmp(path.extension().c_str(), other) == 0) {
            core::fail(ErrorKind::invalid_argument,
                       "a picture is saved as PNG, and {} names another format",
                       core::quote(path.native()));
        }
    }
    io::OutputFile file(path);
    io::stream_png(picture, io::PngThreads::all,
                   [&](std::string_view bytes) { file.write(std::as_bytes(std::span(bytes))); });
    file.commit();
}

std::string io::encode_png(const ArrayView& rgba) {
    const core::TraceRange range("encode_png");
    std::string all;
    stream_png(checked_picture(rgba), PngThreads::callers,
               [&](std::string_view bytes) { all += bytes; });
    return all;
}

}  // namespace lightwell
