#pragma once

#include "plot/data/rolling_rows.hpp"
#include "plot/data/scene_sync.hpp"
#include "plot/data/tape.hpp"

namespace lightwell::plot {

/// Gathers a tape's rows on a frame's device, each only once. Those on the host are uploaded,
/// counted, with no wait. The scene must be locked.
class TapeReader {
public:
    explicit TapeReader(SceneSync& sync) : sync_(sync) {}

    /// The rows from `first` on, which the tape must have. It is the last call's, or a longer one.
    /// Throws `invalid_argument` if it has rows in another CUDA context than `queue`'s.
    [[nodiscard]] Raster read(const core::Queue& queue, const Tape& tape, std::int64_t first);

private:
    void copy_from_host(const core::Queue& queue, std::byte* to, const void* from,
                        std::int64_t bytes);

    SceneSync& sync_;
    RollingRows rows_;
    core::WorkMemory places_;
};

}  // namespace lightwell::plot
