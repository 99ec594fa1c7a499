#pragma once

#include <cstdint>
#include <memory>

#include <lightwell/core/file_descriptor.hpp>

#include "core/queue.hpp"

namespace lightwell::share {

/// What stands behind a `vulkan::TimelineSemaphore`, which has the contract.
class Timeline {
public:
    Timeline() = default;
    virtual ~Timeline() = default;
    Timeline(const Timeline&) = delete;
    Timeline& operator=(const Timeline&) = delete;

    virtual void wait(std::uint64_t value, Stream stream) = 0;
    virtual void signal(std::uint64_t value, Stream stream) = 0;
    [[nodiscard]] virtual Device device() const = 0;
};

/// Into the queue's context. Throws `invalid_argument` if CUDA does not take the descriptor.
[[nodiscard]] std::shared_ptr<Timeline> import_timeline(const core::Queue& queue,
                                                        FileDescriptor descriptor);

}  // namespace lightwell::share
