#pragma once

#include <chrono>

#include <lightwell/share/ring.hpp>

#include "view/frame/frame_source.hpp"

namespace lightwell::view {

/// Which of a frame's rows comes first in memory.
enum class FirstRow : std::uint8_t { top, bottom };

/// What a frame's way from CUDA to OpenGL and back takes from the job. The GPU changes hands
/// between the two, which no event can time; this is the figure that lightwell-bench gives.
inline constexpr std::chrono::microseconds handoff_cost{330};

/// Takes frames to OpenGL: kernels draw RGBA8 straight into a ring of shared buffers. Its context
/// must be current for every call.
class GlFrames final : public Target {
public:
    explicit GlFrames(const gl::Context& context, FirstRow first_row = FirstRow::top);

    void fill(const core::Queue& queue, Size size, const Paint& paint) override;

    /// For pixels that someone else draws.
    Mapping acquire(Stream stream, Size size);

    /// The newest frame, whose shape is (height, width, 4); empty before the first.
    RingFrame take() { return ring_.take_latest(); }

    /// Throws `misuse` before the first frame.
    [[nodiscard]] Route route() const;

private:
    FirstRow first_row_;
    Ring ring_;
};

[[nodiscard]] inline Size size_of(const RingFrame& frame) {
    return {static_cast<int>(frame.shape()[1]), static_cast<int>(frame.shape()[0])};
}

}  // namespace lightwell::view
