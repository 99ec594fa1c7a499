#pragma once

#include <cstdint>

#include "core/memory.hpp"
#include "plot/raster.hpp"
#include "plot/timeline.hpp"

namespace lightwell::plot {

/// A layer's data: a snapshot of the user's array, or the array itself on loan.
class Source {
public:
    /// `queue` is the array's. A failure leaves the earlier data in place.
    void set(const Raster& array, const core::Queue& queue, bool copy, Timeline& timeline);

    /// Call within the timeline before a frame reads `raster()` on `queue`.
    void begin_frame(const core::Queue& queue);

    /// Call after that frame is on the timeline: the user's later writes then wait for it.
    void end_frame(const core::Queue& queue, const Timeline& timeline) const;

    /// On CUDA its elements are aligned.
    [[nodiscard]] const Raster& raster() const { return raster_; }
    /// The stream within it may be used only while `is_borrowed()`.
    [[nodiscard]] const core::Queue& queue() const { return queue_; }
    [[nodiscard]] bool is_borrowed() const { return is_borrowed_; }
    /// Changes whenever the elements may have.
    [[nodiscard]] std::uint64_t version() const { return version_; }

private:
    [[nodiscard]] Raster snapshot(const Raster& array, const core::Queue& queue);

    Raster raster_;
    Raster lent_;
    core::Queue queue_;
    core::Memory memory_;
    core::Event produced_;
    std::uint64_t version_ = 0;
    bool is_borrowed_ = false;
};

}  // namespace lightwell::plot
