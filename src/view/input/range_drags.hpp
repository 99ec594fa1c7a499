#pragma once

#include <cstddef>
#include <map>

#include "plot/scene.hpp"

namespace lightwell::view {

/// Moves the ranges of colour bars for a user. Places on a bar run from 0 at its foot to 1 at its
/// top, and panels go by their index. The scene must be locked.
class RangeDrags {
public:
    explicit RangeDrags(plot::Scene& scene) : scene_(scene) {}

    /// One step of a drag that began at `start`. The value that was there follows the pointer: in
    /// an outer third of the bar the other end stays, and in the middle both ends move.
    void drag(std::size_t panel, double start, double from, double to);
    /// Narrows the range by `factor`, around the value at `place`.
    void zoom(std::size_t panel, double place, double factor);

    [[nodiscard]] bool is_dragged(std::size_t panel) const;
    /// Gives the range back to the program and the data.
    void reset(std::size_t panel);

    /// A range that follows the data is known only to the device, so its first move waits for a
    /// frame.
    [[nodiscard]] bool needs_frame() const { return !waiting_.empty(); }
    /// At the end of a frame: makes those moves, each for one counted wait.
    void settle(const core::Queue& queue);

private:
    [[nodiscard]] bool is_symmetric(std::size_t panel) const;
    /// Has the bar cover what now lies between these places.
    void show_part(std::size_t panel, Interval part);
    void move(std::size_t panel, plot::Extremes<double> range, Interval part);

    plot::Scene& scene_;
    std::map<std::size_t, Interval> waiting_;
};

}  // namespace lightwell::view
