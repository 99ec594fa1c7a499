#pragma once

#include "core/queue.hpp"

struct CUevent_st;
struct _cl_event;  // NOLINT(bugprone-reserved-identifier)

namespace lightwell::core {

/// A point in a queue that other queues can wait for. It stays valid after that queue is gone.
/// On the CPU, where work is already done, it does nothing.
class Event {
public:
    enum class Timing : std::uint8_t { off, on };

    Event() = default;
    explicit Event(Timing timing) : timing_(timing) {}
    ~Event();
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;

    /// Marks the work queued so far, in place of any earlier mark.
    void record(const Queue& queue);

    /// Puts `queue`'s later work after the marked work. Within CUDA or one OpenCL context the
    /// device waits; otherwise the calling thread does, counted.
    void order_before(const Queue& queue) const;

    /// Whether the marked work has finished. It does not wait.
    [[nodiscard]] bool is_done() const;

    /// Both have `Timing::on`, were recorded in one CUDA context, and are done.
    [[nodiscard]] double seconds_since(const Event& earlier) const;

private:
    void destroy() noexcept;

    Timing timing_ = Timing::off;
    CudaContext context_;
    CUevent_st* handle_ = nullptr;
    /// That stream outlasts every other, so it is known again by its handle.
    bool is_on_default_stream_ = false;
    _cl_event* opencl_ = nullptr;
};

/// Puts `later`'s next work after what `earlier` has queued.
void order_queues(const Queue& earlier, const Queue& later);

}  // namespace lightwell::core
