#pragma once

#include <list>

#include "core/work_memory.hpp"

namespace lightwell::plot {

/// Brings host data to a GPU that may be busy. A large copy from pageable memory holds its thread
/// until the stream has caught up, so it goes by an idle stream and a stage on the device.
class Uploader {
public:
    /// In `queue`'s order, and counted. The host's memory is pageable, and free again on return.
    /// It waits for `queue`, counted, only if more than 256 MiB would be on their way.
    void copy(const core::Queue& queue, void* to, const void* from_host, std::int64_t bytes);

    void release() { stages_.clear(); }

private:
    struct Stage {
        core::WorkMemory memory;
        core::LastUse last_use;
    };

    /// One that no work uses; null if there is no room.
    [[nodiscard]] Stage* stage_for(const core::Queue& queue, std::int64_t bytes);

    core::QueueOnDemand idle_queue_;
    std::list<Stage> stages_;
};

}  // namespace lightwell::plot
