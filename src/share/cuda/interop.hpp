#pragma once

#include "core/cuda/driver.hpp"

/// The driver functions that only sharing calls.
#define LIGHTWELL_INTEROP_FUNCTIONS(X)     \
    X(cuArray3DCreate)                     \
    X(cuArray3DGetDescriptor)              \
    X(cuArrayDestroy)                      \
    X(cuCtxSynchronize)                    \
    X(cuDestroyExternalSemaphore)          \
    X(cuGraphicsMapResources)              \
    X(cuGraphicsResourceGetMappedPointer)  \
    X(cuGraphicsResourceSetMapFlags)       \
    X(cuGraphicsSubResourceGetMappedArray) \
    X(cuGraphicsUnmapResources)            \
    X(cuGraphicsUnregisterResource)        \
    X(cuImportExternalSemaphore)           \
    X(cuMemAddressFree)                    \
    X(cuMemAddressReserve)                 \
    X(cuMemCreate)                         \
    X(cuMemExportToShareableHandle)        \
    X(cuMemGetAllocationGranularity)       \
    X(cuMemGetHandleForAddressRange)       \
    X(cuMemHostGetDevicePointer)           \
    X(cuMemHostRegister)                   \
    X(cuMemHostUnregister)                 \
    X(cuMemImportFromShareableHandle)      \
    X(cuMemMap)                            \
    X(cuMemRelease)                        \
    X(cuMemSetAccess)                      \
    X(cuMemUnmap)                          \
    X(cuMemcpy3DAsync)                     \
    X(cuSignalExternalSemaphoresAsync)     \
    X(cuSurfObjectCreate)                  \
    X(cuSurfObjectDestroy)                 \
    X(cuTexObjectCreate)                   \
    X(cuTexObjectDestroy)                  \
    X(cuWaitExternalSemaphoresAsync)

namespace lightwell::share {

struct Interop {
#define LIGHTWELL_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-*)
    LIGHTWELL_INTEROP_FUNCTIONS(LIGHTWELL_DECLARE)
#undef LIGHTWELL_DECLARE
    // Declared here, as cudaGL.h needs the system's GL headers.
    // NOLINTBEGIN(readability-identifier-naming)
    CUresult (*cuGraphicsGLRegisterBuffer)(CUgraphicsResource*, unsigned, unsigned) = nullptr;
    CUresult (*cuGraphicsGLRegisterImage)(CUgraphicsResource*, unsigned, unsigned,
                                          unsigned) = nullptr;
    // NOLINTEND(readability-identifier-naming)
};

/// Throws `unavailable` if the driver lacks a function. Tests replace entries to inject failures.
[[nodiscard]] Interop& interop();

/// As `core::cuda::check`, but throws `Refused` for anything other than lack of memory.
void check_or_refuse(CUresult result, std::string_view action, const char* remedy);

/// Waits, counted, for all work of the current context. For clean-up.
[[nodiscard]] CUresult finish_cuda_work();

/// The end of the work on something that only Lightwell's calls put on streams. Waiting for just
/// that spares the user's graph captures, which `finish_cuda_work` would end.
class KnownUse {
public:
    KnownUse() = default;
    ~KnownUse();
    KnownUse(const KnownUse&) = delete;
    KnownUse& operator=(const KnownUse&) = delete;

    /// Call after each piece of work, which must follow the one before.
    void note(const core::Queue& queue) noexcept;
    /// Puts the queue's later work after it.
    void order_before(const core::Queue& queue) const;
    /// Waits, counted.
    void finish(std::string_view action) const noexcept;

private:
    core::CudaContext context_;
    CUevent event_ = nullptr;
    bool has_lost_track_ = false;
};

}  // namespace lightwell::share
