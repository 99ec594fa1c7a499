#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>

#include "plot/data/timeline.hpp"
#include "plot/data/viewer_count.hpp"

namespace lightwell::plot {

using Clock = std::chrono::steady_clock;

/// Which data a frame shows.
enum class Freshness : std::uint8_t {
    latest,    ///< The last update, even if the GPU must first catch up with it.
    finished,  ///< The last update that the GPU has finished.
    held,      ///< What the last frame showed.
};

/// What a scene shares with its panels and layers, whose handles may outlive it.
struct SceneSync {
    using Lock = std::unique_lock<std::recursive_mutex>;

    /// Guards all of the scene but the updates that wait in its sources.
    std::recursive_mutex mutex;
    Timeline timeline;

    /// Rises with every change that the picture may show.
    std::atomic<std::uint64_t> revision = 0;
    /// Rises with every change to titles, labels and the like.
    std::uint64_t layout_revision = 0;
    /// Rises whenever a layer's mailbox opens a parcel.
    std::atomic<std::uint64_t> epoch = 0;
    std::atomic<Clock::time_point> last_update{};

    /// Threads that draw on their own schedule. While there is one, or the windows are paused,
    /// updates wait in their sources and leave alone the data on show.
    ViewerCount viewers;
    std::atomic<bool> is_paused = false;

    /// What a window shows in place of `wanted`: a paused one holds its data.
    [[nodiscard]] Freshness as_shown(Freshness wanted) const {
        return is_paused ? Freshness::held : wanted;
    }

    [[nodiscard]] Lock hold() {
        viewers.require_own_process();
        return Lock(mutex);
    }

    /// Holds the scene while the caller changes it.
    [[nodiscard]] Lock edit() {
        Lock lock = hold();
        ++revision;
        ++layout_revision;
        return lock;
    }
};

}  // namespace lightwell::plot
