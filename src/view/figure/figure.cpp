#include <lightwell/view/figure.hpp>

#include <utility>

#include <lightwell/io/png.hpp>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "view/figure/figure_state.hpp"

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
void check_frame(const ArrayView& frame) {
    const Dims& shape = frame.shape;
    if ((frame.dtype != DType::uint8 && frame.dtype != DType::float16) || shape.rank() != 3 ||
        shape[2] != 4) {
        core::fail(ErrorKind::invalid_argument,
                   "a frame is uint8 or float16 of shape (height, width, 4), and this is {} of "
                   "shape {}",
                   to_string(frame.dtype), to_string(shape));
    }
    const Size size = plot::checked_size(shape[1], shape[0]);
    const Dims& strides = frame.strides;
    const std::int64_t pixel = 4 * size_of(frame.dtype);
    if (strides[2] * 4 != pixel || (strides[1] != pixel && size.width > 1) ||
        strides[0] % pixel != 0 || (std::abs(strides[0]) < pixel * shape[1] && size.height > 1) ||
        reinterpret_cast<std::uintptr_t>(frame.data) % pixel != 0) {
        core::fail(ErrorKind::invalid_argument,
                   "a frame's rows must be contiguous, separate and aligned to a pixel, and its "
                   "strides are {}",
                   to_string(strides));
    }
}

void draw(plot::Scene& scene, const core::Queue& queue, const MutableArrayView& frame) {
    const Size size{static_cast<int>(frame.shape[1]), static_cast<int>(frame.shape[0])};
    if (frame.dtype == DType::float16) {
        scene.draw_half(queue, static_cast<std::uint64_t*>(frame.data), frame.strides[0] / 8, size);
    } else {
        auto* pixels = static_cast<plot::Pixel*>(frame.data);
        scene.draw(queue, {pixels, frame.strides[0] / 4, size.width, size.height}, {});
    }
}

/// A handle to a panel keeps its whole figure alive.
std::shared_ptr<plot::Panel> panel_of(const std::shared_ptr<view::FigureState>& state, int row,
                                      int column) {
    return {state, &state->scene.panel(row, column)};
}

}  // namespace

Figure::Figure(const FigureOptions& options)
    : Figure(std::make_shared<view::FigureState>(options)) {}

Figure::Figure(std::shared_ptr<view::FigureState> state)
    : Axes(panel_of(state, 0, 0)), state_(std::move(state)) {}

Axes Figure::panel(int row, int column) const {
    return Axes(panel_of(state_, row, column));
}

void Figure::set_title(std::string title) {
    state_->scene.set_title(std::move(title));
}

void Figure::set_theme(Theme theme) {
    const auto lock = state_->scene.edit();
    state_->scene.set_theme(theme);
}

Size Figure::size() const {
    const auto lock = state_->scene.lock_as_shown();
    return state_->scene.size();
}

Device Figure::device() const {
    const auto lock = state_->scene.lock_as_shown();
    return state_->scene.queue().device;
}

Array Figure::render(DType dtype) {
    if (dtype != DType::uint8 && dtype != DType::float16) {
        core::fail(ErrorKind::invalid_argument, "a frame is uint8 or float16, not {}",
                   to_string(dtype));
    }
    plot::Scene& scene = state_->scene;
    const auto lock = scene.lock();
    const auto [width, height] = scene.size();
    const core::Queue queue = scene.queue();
    auto storage = free_frame(*state_, queue);
    storage->memory.reserve(queue, std::int64_t{width} * height * 4 * size_of(dtype));
    Array frame = core::ArrayAccess::make(std::move(storage), dtype, {height, width, 4});
    draw(scene, queue, frame.view());
    return frame;
}

void Figure::render(const MutableArrayView& frame) {
    const ArrayView view = core::checked(frame);
    check_frame(view);
    const core::Queue queue = core::Queue::of(view);
    const auto lock = state_->scene.lock();
    if (const core::Queue data = state_->scene.queue(); !queue.shares_memory_with(data)) {
        core::fail(ErrorKind::invalid_argument,
                   "a frame must be on the device, and in the CUDA context, of the figure's data: "
                   "the frame is on {} and the data on {}",
                   to_string(queue.device), to_string(data.device));
    }
    draw(state_->scene, queue, {frame.data, view.dtype, view.shape, view.strides});
}

void Figure::save(const std::filesystem::path& path) {
    write_png(path, render().to(Device::cpu()));
}

void Figure::on_key(KeyHandler handler) {
    state_->key_handler.set(std::move(handler));
}

void Figure::on_mouse(MouseHandler handler) {
    state_->mouse_handler.set(std::move(handler));
}

bool Figure::is_paused() const {
    return state_->scene.sync()->is_paused;
}

}  // namespace lightwell
