#pragma once

#include <functional>
#include <memory>
#include <shared_mutex>

#include "core/cuda/driver.hpp"

/// Freeing imported memory or a semaphore waits for the whole GPU, and meanwhile holds up every
/// thread's launches. A stream may be waiting on a timeline for a signal that one of those threads
/// has yet to submit, so such clean-up is put off until no stream is.
namespace lightwell::share {

/// The end of one stream's waits and signals on a timeline. Until it has passed, or is destroyed,
/// its context is not quiet. Any thread may use it.
class Mark {
public:
    [[nodiscard]] static std::shared_ptr<Mark> make(const core::CudaContext& context);
    ~Mark();
    Mark(const Mark&) = delete;
    Mark& operator=(const Mark&) = delete;

    void record(const core::Queue& queue) const;
    /// Also before any record, and in a context that is gone or ruined.
    [[nodiscard]] bool has_passed() const;
    [[nodiscard]] const core::CudaContext& context() const { return context_; }

private:
    explicit Mark(const core::CudaContext& context);

    core::CudaContext context_;
    CUevent event_;
};

/// Hold it from before a wait is queued until its mark is recorded.
[[nodiscard]] std::shared_lock<std::shared_mutex> hold_off_releases();

/// Runs `release` now if the context is quiet, and else on another thread once it is. It never
/// runs it in a forked child.
void release_when_quiet(const core::CudaContext& context, std::function<void()> release) noexcept;

/// Waits, counted, for all the context's work. Unlike `finish_cuda_work`, it spares captures.
void finish_beside_captures(const core::CudaContext& context) noexcept;

}  // namespace lightwell::share
