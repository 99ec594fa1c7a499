#pragma once

#include <chrono>
#include <optional>

#include <lightwell/share/ring.hpp>
#include <lightwell/view/window.hpp>

#include "view/frame/frame_source.hpp"

namespace lightwell::view {

/// Which of a frame's rows comes first in memory.
enum class FirstRow : std::uint8_t { top, bottom };

/// What a frame's way from CUDA to OpenGL and back takes from the job. The GPU changes hands
/// between the two, which no event can time; this is the figure that lightwell-bench gives.
inline constexpr std::chrono::microseconds handoff_cost{330};

/// Takes frames to OpenGL: kernels draw RGBA straight into a ring of shared buffers. Its context
/// must be current for every call but `acquire`.
class GlFrames final : public Target {
public:
    explicit GlFrames(const gl::Context& context, FirstRow first_row = FirstRow::top);
    /// Only for `acquire`, of frames with the options' type and device.
    GlFrames(const gl::Context& context, const PixelWindowOptions& options,
             int slots = RingOptions{}.slots);
    ~GlFrames() override;

    void fill(const core::Queue& queue, Size size, const Paint& paint) override;

    /// For pixels that someone else draws.
    Mapping acquire(Stream stream, Size size);

    /// The newest frame, whose shape is (height, width, 4); empty before the first.
    RingFrame take() { return ring_.take_latest(); }

    [[nodiscard]] DType dtype() const { return dtype_; }

    /// Throws `misuse` before the first frame.
    [[nodiscard]] Route route() const;

private:
    [[nodiscard]] core::Queue users_queue(Stream stream) const;

    gl::Context context_;
    FirstRow first_row_ = FirstRow::top;
    DType dtype_ = DType::uint8;
    std::optional<Device> device_;
    Ring ring_;
    MappedBuffer between_takes_;  ///< The last frame that began while the context was not current.
};

[[nodiscard]] inline Size size_of(const RingFrame& frame) {
    return {static_cast<int>(frame.shape()[1]), static_cast<int>(frame.shape()[0])};
}

/// The route of a view's last frame. Throws `misuse` if it has had none.
[[nodiscard]] Route presented(Route route);

/// OpenGL's internal format for pixels of four such channels.
[[nodiscard]] unsigned gl_format_of(DType dtype);

}  // namespace lightwell::view
