#include "view/remote/remote_frame.hpp"

#include <bit>

#include "core/errors.hpp"
#include "io/encode.hpp"
#include "share/route/settings.hpp"

namespace lightwell::view {
namespace {

std::int64_t rgba_bytes(Size size) {
    return std::int64_t{size.width} * size.height * 4;
}

}  // namespace

void RemoteFrame::draw(FrameSource::Frame& frame, Size size, const plot::FrameOptions& options) {
    frame.draw(size, options, *this);
    queue_ = frame.continue_on_own_queue();
}

void RemoteFrame::fill(const core::Queue& queue, Size size, const Paint& paint) {
    if (!queue.shares_memory_with(queue_)) {
        nvjpeg_.reset();
    }
    // With room to spare, as a page that is being enlarged asks for one size after another.
    pixels_.reserve(queue,
                    static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(rgba_bytes(size))));
    canvas_ = {pixels_.as<plot::Pixel>(), size.width, size.width, size.height};
    paint(canvas_);
}

std::optional<std::string> RemoteFrame::try_on_gpu() {
    try {
        if (!nvjpeg_) {
            nvjpeg_.emplace(queue_, quality_);
        }
        return nvjpeg_->encode(queue_, canvas_);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::unavailable) {
            throw;
        }
        if (share::strict_from_environment()) {
            core::fail(
                ErrorKind::unavailable,
                "LIGHTWELL_STRICT forbids copying frames to the CPU to compress them, and {}",
                error.what());
        }
        core::warn(
            fmt::format("frames are copied to the CPU and compressed there, as {}", error.what()));
        lacks_nvjpeg_ = true;
        nvjpeg_.reset();
        return std::nullopt;
    }
}

std::string RemoteFrame::to_jpeg() {
    const void* pixels = canvas_.pixels;
    if (queue_.is_cuda()) {
        if (auto bytes = lacks_nvjpeg_ ? std::nullopt : try_on_gpu()) {
            return std::move(*bytes);
        }
        host_pixels_.reserve({}, pixels_.size());
        core::download(queue_, host_pixels_.data(), pixels, rgba_bytes(size()));
        pixels = host_pixels_.data();
    }
    return io::encode_jpeg(pixels, canvas_.width, canvas_.height, quality_);
}

Array RemoteFrame::to_host() const {
    Array copy(DType::uint8, {canvas_.height, canvas_.width, 4});
    core::download(queue_, copy.data(), canvas_.pixels, copy.size_in_bytes());
    return copy;
}

}  // namespace lightwell::view
