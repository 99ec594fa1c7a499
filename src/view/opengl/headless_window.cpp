#include "view/opengl/headless_window.hpp"

#include <algorithm>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "gl/context_state.hpp"
#include "gl/guards.hpp"

namespace lightwell::view {
namespace {

/// No swap holds it back, so with more slots each side does more frames for one switch of the GPU.
/// Beside the drawing of a large frame that switch is short, and the memory matters more.
int slots_for(Size size, DType dtype) {
    constexpr std::int64_t most_bytes = 48 << 20;
    const std::int64_t fitting =
        most_bytes / size.width / size.height / 4 / lightwell::size_of(dtype);
    return static_cast<int>(std::clamp<std::int64_t>(fitting, 3, 12));
}

}  // namespace

HeadlessWindow::HeadlessWindow(Device device) : context_(gl::Context::headless(device)) {
    const gl::CurrentScope scope(context_);
    open_.emplace(context_);
}

HeadlessWindow::HeadlessWindow(Size size, const PixelWindowOptions& options)
    : context_(gl::Context::headless(options.device ? *options.device : Device::best())) {
    const gl::CurrentScope scope(context_);
    open_.emplace(context_, options, slots_for(size, options.dtype));
    resize(size);
}

void HeadlessWindow::resize(Size size) {
    if (size == size_) {
        return;
    }
    open_->blitter.check_size(size);
    size_ = {};
    const gl::ErrorScope errors;
    const gl::Bound framebuffer(GL_DRAW_FRAMEBUFFER, open_->framebuffer.name());
    const gl::Bound color(GL_RENDERBUFFER, open_->color.name());
    glRenderbufferStorage(GL_RENDERBUFFER, gl_format_of(open_->frames.dtype()), size.width,
                          size.height);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              open_->color.name());
    errors.check("allocate a framebuffer");
    core::count_allocation();
    size_ = size;
}

Mapping HeadlessWindow::next_frame(Stream stream) {
    return open_->frames.acquire(stream, size_);
}

void HeadlessWindow::present() {
    if (!open_) {
        return;
    }
    const gl::CurrentScope scope(context_);
    if (const RingFrame frame = open_->frames.take(); frame && frame.is_new()) {
        const gl::Bound bound(GL_DRAW_FRAMEBUFFER, open_->framebuffer.name());
        open_->blitter.blit(frame, open_->frames.dtype(), {0, 0, size_.width, size_.height}, size_);
        route_ = open_->frames.route();
    }
}

Array HeadlessWindow::read() const {
    if (!open_) {
        core::fail(ErrorKind::misuse, "the window is closed, so it has no frame to read");
    }
    (void)route();
    const auto [width, height] = size_;
    const DType dtype = open_->frames.dtype();
    Array frame(dtype, {height, width, 4});
    const gl::CurrentScope scope(context_);
    const gl::ErrorScope errors;
    const gl::Bound bound(GL_READ_FRAMEBUFFER, open_->framebuffer.name());
    const gl::PixelStore store(gl::PixelDirection::pack, 0);
    glReadPixels(0, 0, width, height, GL_RGBA,
                 dtype == DType::float16 ? GL_HALF_FLOAT : GL_UNSIGNED_BYTE, frame.data());
    errors.check("read the framebuffer");
    core::count_host_wait();
    core::count_host_bytes(frame.size_in_bytes());

    // OpenGL's row 0 is at the bottom.
    const auto row = [&frame](std::int64_t index) {
        return static_cast<std::byte*>(frame.data()) + index * frame.strides()[0];
    };
    for (std::int64_t top = 0, bottom = height - 1; top < bottom; ++top, --bottom) {
        std::swap_ranges(row(top), row(top + 1), row(bottom));
    }
    return frame;
}

void HeadlessWindow::close() {
    open_.reset();
    gl::ContextState::of(context_).shut_down();
}

}  // namespace lightwell::view
