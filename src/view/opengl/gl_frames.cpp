#include "view/opengl/gl_frames.hpp"

#include "core/errors.hpp"
#include "share/object/handles.hpp"

namespace lightwell::view {
namespace {

std::int64_t bytes_of(Size size) {
    return std::int64_t{size.width} * size.height * 4;
}

}  // namespace

GlFrames::GlFrames(const gl::Context& context, FirstRow first_row)
    : first_row_(first_row), ring_(Ring::create(context, 4, {.drop_when_full = true})) {}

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

Mapping GlFrames::acquire(Stream stream, Size size) {
    ring_.resize(bytes_of(size));
    return ring_.acquire(stream, {size.height, size.width, 4});
}

Route GlFrames::route() const {
    if (ring_.route() == Route::undecided) {
        core::fail(ErrorKind::misuse, "no frame has been presented yet");
    }
    return ring_.route();
}

}  // namespace lightwell::view
