#pragma once

#include <cuda.h>

#include <optional>
#include <string>
#include <string_view>

#include "core/cuda/operations.hpp"
#include "core/errors.hpp"
#include "core/queue.hpp"

/// The driver functions that every use of CUDA may count on. cuda.h's macros give each its
/// versioned name.
#define LIGHTWELL_CUDA_FUNCTIONS(X)      \
    X(cuInit)                            \
    X(cuDriverGetVersion)                \
    X(cuGetErrorName)                    \
    X(cuGetErrorString)                  \
    X(cuDeviceGet)                       \
    X(cuDeviceGetCount)                  \
    X(cuDeviceGetName)                   \
    X(cuDeviceGetUuid)                   \
    X(cuDeviceTotalMem)                  \
    X(cuDevicePrimaryCtxRetain)          \
    X(cuCtxGetCurrent)                   \
    X(cuCtxGetDevice)                    \
    X(cuCtxGetId)                        \
    X(cuCtxPushCurrent)                  \
    X(cuCtxPopCurrent)                   \
    X(cuPointerGetAttributes)            \
    X(cuImportExternalMemory)            \
    X(cuExternalMemoryGetMappedBuffer)   \
    X(cuDestroyExternalMemory)           \
    X(cuMemAlloc)                        \
    X(cuMemFree)                         \
    X(cuMemFreeAsync)                    \
    X(cuMemAllocHost)                    \
    X(cuMemGetInfo)                      \
    X(cuMemcpyAsync)                     \
    X(cuMemsetD8Async)                   \
    X(cuStreamCreateWithPriority)        \
    X(cuStreamDestroy)                   \
    X(cuStreamGetCtx)                    \
    X(cuStreamGetId)                     \
    X(cuStreamIsCapturing)               \
    X(cuThreadExchangeStreamCaptureMode) \
    X(cuStreamSynchronize)               \
    X(cuStreamWaitEvent)                 \
    X(cuEventCreate)                     \
    X(cuEventDestroy)                    \
    X(cuEventElapsedTime)                \
    X(cuEventQuery)                      \
    X(cuEventRecord)                     \
    X(cuEventSynchronize)

namespace lightwell::core::cuda {

/// libcuda, found at run time.
struct Driver {
#define LIGHTWELL_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-*)
    LIGHTWELL_CUDA_FUNCTIONS(LIGHTWELL_DECLARE)
#undef LIGHTWELL_DECLARE
};

/// Throws `unavailable`, with the reason, when there is no CUDA device. Tests replace entries of
/// the table to inject failures.
[[nodiscard]] Driver& driver();

/// Whether `driver()` has been loaded, and found a device. It does not load it.
[[nodiscard]] bool has_started() noexcept;

/// Such as "an illegal memory access was encountered (CUDA_ERROR_ILLEGAL_ADDRESS, 700)".
[[nodiscard]] std::string describe(CUresult result);

/// Throws "cannot <action>: <description>" unless `result` is success.
void check(CUresult result, std::string_view action);

/// Makes a context current, and lets the thread's calls pass by any graph capture under way. On
/// leaving it restores both.
class ContextScope {
public:
    explicit ContextScope(const CudaContext& context);
    /// For a call that puts work on the queue. On a `BackgroundThread` it throws `Capturing`
    /// rather than add to a capture.
    explicit ContextScope(const Queue& queue);
    ~ContextScope();
    ContextScope(const ContextScope&) = delete;
    ContextScope& operator=(const ContextScope&) = delete;

private:
    bool pushed_ = false;
    std::optional<CUstreamCaptureMode> users_capture_mode_;
};

/// Warns of a failure. One that has ruined the context, and so fails every call, is told once.
void warn_unless_success(const CudaContext& context, CUresult result, std::string_view action);

/// For destructors: runs `release`, which returns a `CUresult`, in the context if that still
/// lives. A failure becomes a warning.
template <class Release>
void clean_up(const CudaContext& context, std::string_view action, Release release) noexcept {
    try {
        if (is_alive(context)) {
            const ContextScope scope(context);
            warn_unless_success(context, release(), action);
        }
    } catch (const std::exception& error) {
        warn(error.what());
    }
}

[[nodiscard]] inline CUdeviceptr device_pointer(const void* pointer) {
    return reinterpret_cast<CUdeviceptr>(pointer);
}

}  // namespace lightwell::core::cuda
