#pragma once

#include <lightwell/share/ring.hpp>

#include "view/frame/frame_queue.hpp"

namespace lightwell::view {

/// Which of a frame's rows comes first in memory.
enum class FirstRow : std::uint8_t { top, bottom };

/// Takes frames to OpenGL: kernels draw RGBA8 straight into a ring of shared buffers. Its context
/// must be current for every call.
class GlFrames {
public:
    explicit GlFrames(const gl::Context& context);

    /// The scene must be locked.
    void draw(plot::Scene& scene, Size size, const plot::FrameOptions& options,
              FirstRow first_row = FirstRow::top);

    /// For pixels that someone else draws.
    Mapping acquire(Stream stream, Size size);

    /// The newest frame, whose shape is (height, width, 4); empty before the first.
    RingFrame take() { return ring_.take_latest(); }

    /// Throws `misuse` before the first frame.
    [[nodiscard]] Route route() const;

private:
    /// Declared first, as the ring's buffers may still have work on it.
    FrameQueue queues_;
    Ring ring_;
};

[[nodiscard]] inline Size size_of(const RingFrame& frame) {
    return {static_cast<int>(frame.shape()[1]), static_cast<int>(frame.shape()[0])};
}

}  // namespace lightwell::view
