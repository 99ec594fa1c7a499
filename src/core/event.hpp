#pragma once

#include "core/queue.hpp"

struct CUevent_st;

namespace lightwell::core {

/// A point in a queue that other queues can wait for. It stays valid after that queue is gone.
/// On the CPU, where work is already done, it does nothing.
class Event {
public:
    Event() = default;
    ~Event();
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;

    /// Marks the work queued so far, in place of any earlier mark.
    void record(const Queue& queue);

    /// Puts `queue`'s later work after the marked work. A CUDA queue waits on the device; the CPU
    /// waits here, counted.
    void order_before(const Queue& queue) const;

    /// Whether the marked work has finished. It does not wait.
    [[nodiscard]] bool is_done() const;

private:
    void destroy() noexcept;

    CudaContext context_;
    CUevent_st* handle_ = nullptr;
};

}  // namespace lightwell::core
