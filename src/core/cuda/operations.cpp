#include "core/cuda/operations.hpp"

#include <map>
#include <mutex>
#include <utility>

#include "core/cuda/driver.hpp"

namespace lightwell::core::cuda {
namespace {

CUstream new_stream(const CudaContext& context, CUstream_flags flags) {
    const ContextScope scope(context);
    CUstream stream = nullptr;
    // The driver clamps this to its highest priority: a frame need not queue behind a long job.
    constexpr int urgent = -100;
    check(driver().cuStreamCreateWithPriority(&stream, flags, urgent), "create a CUDA stream");
    return stream;
}

/// One for each context and flags, which goes with the context.
CUstream lasting_stream(const CudaContext& context, CUstream_flags flags) {
    static std::mutex mutex;
    static auto* streams = new std::map<std::pair<std::uint64_t, CUstream_flags>, CUstream>;
    const std::scoped_lock lock(mutex);
    CUstream& stream = (*streams)[{context.id, flags}];
    if (stream == nullptr) {
        stream = new_stream(context, flags);
    }
    return stream;
}

}  // namespace

std::byte* allocate(const Queue& queue, std::int64_t bytes) {
    const ContextScope scope(queue.context);
    CUdeviceptr pointer = 0;
    const CUresult result = driver().cuMemAlloc(&pointer, static_cast<std::size_t>(bytes));
    std::size_t free = 0;
    std::size_t total = 0;
    if (result == CUDA_ERROR_OUT_OF_MEMORY &&
        driver().cuMemGetInfo(&free, &total) == CUDA_SUCCESS) {
        fail(ErrorKind::out_of_memory, "out of memory on {}: cannot allocate {}, as {} is free",
             to_string(queue.device), format_bytes(bytes),
             format_bytes(static_cast<std::int64_t>(free)));
    }
    check(result, "allocate device memory");
    return reinterpret_cast<std::byte*>(pointer);  // NOLINT(performance-no-int-to-ptr)
}

void deallocate(const CudaContext& context, std::byte* data) noexcept {
    clean_up(context, "free device memory",
             [&] { return driver().cuMemFree(device_pointer(data)); });
}

void deallocate_unused(const CudaContext& context, std::byte* data) noexcept {
    clean_up(context, "free device memory", [&] {
        CUstream idle = nullptr;
        try {
            idle = lasting_stream(context, CU_STREAM_NON_BLOCKING);
        } catch (const Error&) {
            return driver().cuMemFree(device_pointer(data));
        }
        const CUresult result = driver().cuMemFreeAsync(device_pointer(data), idle);
        if (result == CUDA_ERROR_NOT_SUPPORTED) {
            return driver().cuMemFree(device_pointer(data));
        }
        // Only this gives the memory back to the device.
        return result == CUDA_SUCCESS ? driver().cuStreamSynchronize(idle) : result;
    });
}

void copy(const Queue& queue, void* to, const void* from, std::int64_t bytes) {
    const ContextScope scope(queue);
    check(driver().cuMemcpyAsync(device_pointer(to), device_pointer(from),
                                 static_cast<std::size_t>(bytes), queue.handle),
          "copy CUDA memory");
}

void fill_zero(const Queue& queue, void* to, std::int64_t bytes) {
    const ContextScope scope(queue);
    check(driver().cuMemsetD8Async(device_pointer(to), 0, static_cast<std::size_t>(bytes),
                                   queue.handle),
          "clear CUDA memory");
}

CUstream create_stream(const CudaContext& context) {
    return new_stream(context, CU_STREAM_NON_BLOCKING);
}

CUstream stand_in_for_default(const CudaContext& context) {
    return lasting_stream(context, CU_STREAM_DEFAULT);
}

void destroy_stream(const CudaContext& context, CUstream stream) noexcept {
    clean_up(context, "destroy a CUDA stream", [&] { return driver().cuStreamDestroy(stream); });
}

void synchronize(const Queue& queue) {
    const ContextScope scope(queue);
    check(driver().cuStreamSynchronize(queue.handle), "finish the CUDA stream's work");
}

Capture capture_of(const Queue& queue) {
    const ContextScope scope(queue.context);
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    const CUresult result = driver().cuStreamIsCapturing(queue.handle, &status);
    if (result == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT) {
        return Capture::bars_it;
    }
    check(result, "use the CUDA stream");
    return status == CU_STREAM_CAPTURE_STATUS_NONE ? Capture::none : Capture::active;
}

CUevent create_event(const CudaContext& context, bool is_timed) {
    const ContextScope scope(context);
    CUevent event = nullptr;
    check(driver().cuEventCreate(&event, is_timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING),
          "create a CUDA event");
    return event;
}

void destroy_event(const CudaContext& context, CUevent event) noexcept {
    clean_up(context, "destroy a CUDA event", [&] { return driver().cuEventDestroy(event); });
}

void record_event(const Queue& queue, CUevent event) {
    const ContextScope scope(queue);
    check(driver().cuEventRecord(event, queue.handle), "record a CUDA event");
}

void wait_for_event(const Queue& queue, CUevent event) {
    const ContextScope scope(queue);
    check(driver().cuStreamWaitEvent(queue.handle, event, 0), "order two CUDA streams");
}

bool is_event_done(const CudaContext& context, CUevent event) {
    const ContextScope scope(context);
    const CUresult result = driver().cuEventQuery(event);
    check(result == CUDA_ERROR_NOT_READY ? CUDA_SUCCESS : result, "finish CUDA work");
    return result == CUDA_SUCCESS;
}

void synchronize_event(const CudaContext& context, CUevent event) {
    const ContextScope scope(context);
    check(driver().cuEventSynchronize(event), "wait for CUDA work");
}

double seconds_between(const CudaContext& context, CUevent from, CUevent to) {
    const ContextScope scope(context);
    float milliseconds = 0;
    check(driver().cuEventElapsedTime(&milliseconds, from, to), "time CUDA work");
    return milliseconds / 1000.0;
}

}  // namespace lightwell::core::cuda
