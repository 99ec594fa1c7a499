#pragma once

#include "core/work_memory.hpp"
#include "plot/layers/line/coverage.hpp"

namespace lightwell::plot {

/// Draws series onto masks, as many at a time as fit a memory that depends on the picture alone.
class Tracer {
public:
    /// How many series `run` takes.
    [[nodiscard]] static int capacity(const Rect& area);

    /// `width` is in pixels.
    void run(const core::Queue& queue, const Coordinates& samples, const Viewport& viewport,
             double width);

    /// Those of the last run.
    [[nodiscard]] const Coverages& masks() const { return masks_; }
    [[nodiscard]] std::int64_t bytes() const { return memory_.size(); }

private:
    void clear(const core::Queue& queue, const Rect& area, int strips, int count);

    core::WorkMemory memory_;
    Coverages masks_{};
};

}  // namespace lightwell::plot
