#include <lightwell/view/figure.hpp>

#include <utility>

#include <lightwell/io/png.hpp>
#include <lightwell/view/window.hpp>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "plot/image/image_layer.hpp"
#include "view/figure_state.hpp"

namespace lightwell {
namespace {

/// A frame that the user has let go of. Whatever they queued on it comes first on the same stream.
std::shared_ptr<core::ArrayStorage> free_frame(view::FigureState& state, const core::Queue& queue) {
    for (const auto& frame : state.frames) {
        if (frame.use_count() == 1 && frame->queue == queue) {
            return frame;
        }
    }
    state.frames[1] = std::exchange(state.frames[0], std::make_shared<core::ArrayStorage>());
    state.frames[0]->queue = queue;
    return state.frames[0];
}

/// `frame` is `checked`.
plot::Canvas canvas_of(const ArrayView& frame, void* data) {
    const Dims& shape = frame.shape;
    if (frame.dtype != DType::uint8 || shape.rank() != 3 || shape[2] != 4) {
        core::fail(ErrorKind::invalid_argument,
                   "a frame is uint8 of shape (height, width, 4), and this is {} of shape {}",
                   to_string(frame.dtype), to_string(shape));
    }
    const Size size = plot::checked_size(shape[1], shape[0]);
    const Dims& strides = frame.strides;
    if (strides[2] != 1 || (strides[1] != 4 && size.width > 1) || strides[0] % 4 != 0 ||
        (std::abs(strides[0]) < 4 * shape[1] && size.height > 1) ||
        reinterpret_cast<std::uintptr_t>(data) % 4 != 0) {
        core::fail(ErrorKind::invalid_argument,
                   "a frame's rows must be contiguous, separate and aligned to 4 bytes, and its "
                   "strides are {}",
                   to_string(strides));
    }
    return {static_cast<plot::Pixel*>(data), strides[0] / 4, size.width, size.height};
}

}  // namespace

Figure::Figure(const FigureOptions& options)
    : state_(std::make_shared<view::FigureState>(options)) {}

Image Figure::image(const ArrayView& array, const ImageOptions& options) {
    auto layer = std::make_shared<plot::ImageLayer>(state_->scene.timeline(), options);
    layer->update(array);
    state_->scene.add(layer);
    return Image(std::move(layer));
}

void Figure::set_title(std::string title) {
    state_->scene.set_title(std::move(title));
}

void Figure::limits(std::optional<Interval> x, std::optional<Interval> y) {
    state_->scene.set_limits(x, y);
}

Size Figure::size() const {
    const Dims size = state_->scene.natural_size();
    return plot::checked_size(size[0], size[1]);
}

Device Figure::device() const {
    return state_->scene.queue().device;
}

Array Figure::render() {
    const auto [width, height] = size();
    const core::Queue queue = state_->scene.queue();
    auto frame = free_frame(*state_, queue);
    frame->memory.reserve(queue, std::int64_t{width} * height * 4);
    state_->scene.draw(queue, {frame->memory.as<plot::Pixel>(), width, width, height}, {});
    return core::ArrayAccess::make(std::move(frame), DType::uint8, {height, width, 4});
}

void Figure::render(const MutableArrayView& frame) {
    const ArrayView view = core::checked(frame);
    const plot::Canvas canvas = canvas_of(view, frame.data);
    const core::Queue queue = core::Queue::of(view);
    if (const core::Queue data = state_->scene.queue(); !queue.shares_memory_with(data)) {
        core::fail(ErrorKind::invalid_argument,
                   "a frame must be on the device, and in the CUDA context, of the figure's data: "
                   "the frame is on {} and the data on {}",
                   to_string(queue.device), to_string(data.device));
    }
    state_->scene.draw(queue, canvas, {});
}

void Figure::save(const std::filesystem::path& path) {
    write_png(path, render().to(Device::cpu()));
}

void Figure::show() {
    Window(*this).wait();
}

}  // namespace lightwell
