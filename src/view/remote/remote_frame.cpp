#include "view/remote/remote_frame.hpp"

#include <bit>
#include <utility>

#include "core/errors.hpp"
#include "io/encode.hpp"
#include "kernel/for_each.hpp"
#include "plot/canvas/shrink.hpp"
#include "share/route/settings.hpp"
#include "view/frame/taller_target.hpp"

namespace lightwell::view {
namespace {

std::int64_t rgba_bytes(Size size) {
    return std::int64_t{size.width} * size.height * 4;
}

}  // namespace

void RemoteFrame::draw(FrameSource::Frame& frame, Size size, Size panels,
                       const plot::FrameOptions& options) {
    // First, as the source gives up its stream when the data moves to another context.
    if (!frame.data_queue().shares_memory_with(queue_)) {
        nvjpeg_.reset();
    }
    TallerTarget whole(*this, size);
    frame.draw(panels, options, whole);
    queue_ = frame.continue_on_own_queue();
}

void RemoteFrame::fill(const core::Queue& queue, Size size, const Paint& paint) {
    // With room to spare, as a page that is being enlarged asks for one size after another.
    pixels_.reserve(queue,
                    static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(rgba_bytes(size))));
    canvas_ = {pixels_.as<plot::Pixel>(), size.width, size.width, size.height};
    last_use_.order_before(queue);
    paint(canvas_);
}

plot::Canvas RemoteFrame::shrunk(int factor) {
    if (factor == 1) {
        return canvas_;
    }
    const Size small{kernel::ceil_div(canvas_.width, factor),
                     kernel::ceil_div(canvas_.height, factor)};
    small_pixels_.reserve(queue_, rgba_bytes(small));
    const plot::Canvas canvas{small_pixels_.as<plot::Pixel>(), small.width, small.width,
                              small.height};
    kernel::for_each(queue_, {small.width, small.height},
                     plot::ShrinkFrame{canvas_, canvas, factor});
    return canvas;
}

std::optional<std::string> RemoteFrame::try_on_gpu(const plot::Canvas& frame, int quality) {
    try {
        if (!nvjpeg_) {
            nvjpeg_.emplace(queue_);
        }
        std::string bytes = nvjpeg_->encode(frame, quality);
        encoding_cost_ = nvjpeg_->cost();
        return bytes;
    } catch (const Error& error) {
        nvjpeg_.reset();
        // If that fails too, the fault was not nvJPEG's.
        queue_.synchronize();
        const bool is_missing = error.kind() == ErrorKind::unavailable;
        if (share::strict_from_environment()) {
            core::fail(
                error.kind(),
                "LIGHTWELL_STRICT forbids copying frames to the CPU to compress them, and {}",
                error.what());
        }
        if (is_missing || !std::exchange(has_told_of_failure_, true)) {
            core::warn(fmt::format("frames are copied to the CPU and compressed there{}, as {}",
                                   is_missing ? "" : " for now", error.what()));
        }
        no_nvjpeg_until_ = is_missing ? plot::Clock::time_point::max()
                                      : plot::Clock::now() + std::chrono::seconds(2);
        return std::nullopt;
    }
}

std::string RemoteFrame::to_jpeg(const Encoding& encoding) {
    std::optional<std::string> bytes;
    plot::Canvas frame;
    encoding_cost_ = {};
    last_use_.append(queue_, [&] {
        frame = shrunk(encoding.shrink);
        if (queue_.is_cuda() && plot::Clock::now() >= no_nvjpeg_until_) {
            bytes = try_on_gpu(frame, encoding.quality);
        }
    });
    if (bytes) {
        return std::move(*bytes);
    }
    const void* pixels = frame.pixels;
    if (queue_.is_cuda()) {
        host_pixels_.reserve({}, pixels_.size());
        core::download(queue_, host_pixels_.data(), pixels,
                       rgba_bytes({frame.width, frame.height}));
        pixels = host_pixels_.data();
    }
    return io::encode_jpeg(pixels, frame.width, frame.height, encoding.quality);
}

Array RemoteFrame::to_host() const {
    Array copy(DType::uint8, {canvas_.height, canvas_.width, 4});
    core::download(queue_, copy.data(), canvas_.pixels, copy.size_in_bytes());
    return copy;
}

}  // namespace lightwell::view
