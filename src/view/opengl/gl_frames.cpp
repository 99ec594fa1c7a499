#include "view/opengl/gl_frames.hpp"

#include <epoxy/gl.h>

#include "core/errors.hpp"
#include "share/object/handles.hpp"
#include "share/object/shared_object.hpp"

namespace lightwell::view {
namespace {

std::int64_t bytes_of(Size size) {
    return std::int64_t{size.width} * size.height * 4;
}

RingOptions ring_options(const PixelWindowOptions& options, int slots) {
    RingOptions ring{.slots = slots, .drop_when_full = true};
    // Pinned memory stays valid if the user keeps it. Where there is none, asking would stage.
    ring.share.lasting_memory =
        options.device == Device::cpu() && epoxy_has_gl_extension("GL_AMD_pinned_memory");
    return ring;
}

}  // namespace

GlFrames::GlFrames(const gl::Context& context, FirstRow first_row)
    : context_(context),
      first_row_(first_row),
      ring_(Ring::create(context, 4, {.drop_when_full = true})) {}

GlFrames::GlFrames(const gl::Context& context, const PixelWindowOptions& options, int slots)
    : context_(context),
      dtype_(options.dtype),
      device_(options.device),
      ring_(Ring::create(context, 4, ring_options(options, slots))) {}

GlFrames::~GlFrames() {
    // Closing the context would not end it, and its memory must outlast the work that is queued.
    if (between_takes_.is_mapped()) {
        share::Handles::object(between_takes_).abandon();
    }
}

void GlFrames::fill(const core::Queue& queue, Size size, const Paint& paint) {
    ring_.resize(bytes_of(size));
    Mapping mapping = share::acquire(ring_, queue, {size.height, size.width, 4});
    plot::Canvas canvas{static_cast<plot::Pixel*>(mapping.data()), size.width, size.width,
                        size.height};
    if (first_row_ == FirstRow::bottom) {
        canvas.pixels = &canvas.at(0, size.height - 1);
        canvas.pitch = -canvas.pitch;
    }
    paint(canvas);
    mapping.unmap();
}

core::Queue GlFrames::users_queue(Stream stream) const {
    std::optional<Device> gpu = device_;
    if (stream.kind() == DeviceKind::cuda && (!gpu || gpu->kind != DeviceKind::cuda)) {
        gpu = context_.cuda_device();
    }
    const core::Queue queue = core::Queue::of_any(stream, gpu.value_or(Device::cuda()));
    if (!device_ || queue.device == device_) {
        return queue;
    }
    if (device_->kind != DeviceKind::cuda || stream != Stream::cuda()) {
        core::fail(ErrorKind::invalid_argument,
                   "the window's frames are on {}, and this stream belongs to {}",
                   to_string(*device_), to_string(queue.device));
    }
    return core::Queue::on(*device_);
}

Mapping GlFrames::acquire(Stream stream, Size size) {
    const core::Queue queue = users_queue(stream);
    try {
        queue.require_no_capture();
    } catch (const core::Capturing&) {
        core::fail(ErrorKind::misuse,
                   "the frame's stream is being captured into a CUDA graph; take the window's next "
                   "frame outside the capture");
    }
    ring_.resize(bytes_of(size) * lightwell::size_of(dtype_));
    const Dims shape{size.height, size.width, 4};
    // Making the context current takes a good part of a small frame's time. On other routes, a take
    // would have to map the slots ahead, and wait for that.
    if (ring_.route() == Route::imported && !context_.is_current()) {
        Mapping mapping = share::acquire_between_takes(ring_, queue, shape);
        between_takes_ = mapping;
        return mapping;
    }
    const gl::CurrentScope scope(context_);
    return share::acquire(ring_, queue, shape);
}

Route GlFrames::route() const {
    return presented(ring_.route());
}

Route presented(Route route) {
    if (route == Route::undecided) {
        core::fail(ErrorKind::misuse, "no frame has been presented yet");
    }
    return route;
}

unsigned gl_format_of(DType dtype) {
    return dtype == DType::float16 ? GL_RGBA16F : GL_RGBA8;
}

}  // namespace lightwell::view
