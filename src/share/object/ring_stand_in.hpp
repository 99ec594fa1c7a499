#pragma once

#include "core/event.hpp"
#include "core/memory.hpp"
#include "share/object/ring_ledger.hpp"
#include "share/object/shared_object.hpp"
#include "share/opencl/memory.hpp"

namespace lightwell::share {

/// Plain memory that takes a frame while no GL buffer is ready for it, so that a producer never
/// depends on OpenGL's thread. It needs no context.
class RingStandIn final : public Attachment {
public:
    /// Allocates where the queue runs. Throws `out_of_memory`.
    RingStandIn(RingQueue queue, std::int64_t bytes);

    [[nodiscard]] bool suits(std::int64_t bytes, const RingQueue& queue) const;
    [[nodiscard]] const RingQueue& queue() const { return queue_; }

    Location enter_compute(const core::Queue& queue, const Request& request) override;
    void leave_compute(const core::Queue& queue, const Request& request) override;
    [[nodiscard]] std::shared_ptr<const void> memory_owner() const override { return memory_; }

    /// Copies the frame, counted, in order on the target's queue.
    void copy_to(const Use& target);

private:
    struct Memory {
        core::Memory addressed;
        cl::Memory opencl;
    };

    RingQueue queue_;
    std::int64_t bytes_;
    std::shared_ptr<Memory> memory_ = std::make_shared<Memory>();
    core::Event last_use_;
};

}  // namespace lightwell::share
