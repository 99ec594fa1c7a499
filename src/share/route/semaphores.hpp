#pragma once

#include <memory>

#include <lightwell/share/descriptor.hpp>

#include "share/route/buffer_storage.hpp"
#include "share/route/gate.hpp"

namespace lightwell::share {

/// A binary semaphore, as CUDA or OpenCL knows it. Each signal is waited for exactly once, and is
/// on its way to the GPU before that wait is queued. Nothing but their order on the GPU pairs waits
/// with signals: of two waits that are not in order, both may take one signal, which leaves a later
/// one waiting for ever.
class Semaphore {
public:
    Semaphore() = default;
    virtual ~Semaphore() = default;
    Semaphore(const Semaphore&) = delete;
    Semaphore& operator=(const Semaphore&) = delete;

    /// It follows the last wait, whichever queue that was on.
    virtual void wait_on(const core::Queue& queue) = 0;
    virtual void signal_from(const core::Queue& queue) = 0;
    /// Waits, counted, for its signals and waits: none may be pending when it goes.
    virtual void finish() noexcept = 0;
};

// Into the queue's context. They throw `Refused`.
[[nodiscard]] std::unique_ptr<Semaphore> import_semaphore(const core::Queue& queue,
                                                          FileDescriptor descriptor);
[[nodiscard]] std::unique_ptr<Semaphore> import_cuda_semaphore(const core::Queue& queue,
                                                               FileDescriptor descriptor);
[[nodiscard]] std::unique_ptr<Semaphore> import_opencl_semaphore(const core::Queue& queue,
                                                                 FileDescriptor descriptor);

/// Orders both ways on the GPU, so that the host never waits. Throws `Refused`.
[[nodiscard]] std::unique_ptr<Gate> make_semaphore_gate(const BufferStorage& storage,
                                                        const core::Queue& queue);

}  // namespace lightwell::share
