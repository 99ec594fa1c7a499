#pragma once

#include <span>

#include "core/work_memory.hpp"
#include "plot/canvas/tint.hpp"
#include "plot/xy/coordinates.hpp"

namespace lightwell::plot {

/// Draws many series at once where each has few samples to a pixel, and x runs one way.
class CrowdTracer {
public:
    struct Looks {
        double width;  ///< In pixels.
        std::span<const Pixel> colors;
        float opacity;
    };

    /// How many series `run` takes; 0 if it does not suit these.
    [[nodiscard]] static int capacity(const core::Queue& queue, const Coordinates& samples,
                                      const Viewport& viewport, double width);

    /// Lays the series over `tints`, which has one for each pixel. Where x is an array, it may
    /// refuse them: the result is then a word on the device, which is not zero if it did.
    [[nodiscard]] const std::uint32_t* run(const core::Queue& queue, const Coordinates& samples,
                                           const Viewport& viewport, const Looks& looks,
                                           Tint* tints);

    [[nodiscard]] std::int64_t bytes() const { return memory_.size(); }

private:
    core::WorkMemory memory_;
};

}  // namespace lightwell::plot
