#include "core/cuda/operations.hpp"

#include "core/cuda/driver.hpp"

namespace lightwell::core::cuda {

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

void copy(const Queue& queue, void* to, const void* from, std::int64_t bytes) {
    const ContextScope scope(queue.context);
    check(driver().cuMemcpyAsync(device_pointer(to), device_pointer(from),
                                 static_cast<std::size_t>(bytes), queue.handle),
          "copy CUDA memory");
}

void fill_zero(const Queue& queue, void* to, std::int64_t bytes) {
    const ContextScope scope(queue.context);
    check(driver().cuMemsetD8Async(device_pointer(to), 0, static_cast<std::size_t>(bytes),
                                   queue.handle),
          "clear CUDA memory");
}

CUstream create_stream(const CudaContext& context) {
    const ContextScope scope(context);
    CUstream stream = nullptr;
    // The driver clamps this to its highest priority: a frame need not queue behind a long job.
    constexpr int urgent = -100;
    check(driver().cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, urgent),
          "create a CUDA stream");
    return stream;
}

void destroy_stream(const CudaContext& context, CUstream stream) noexcept {
    clean_up(context, "destroy a CUDA stream", [&] { return driver().cuStreamDestroy(stream); });
}

void synchronize(const Queue& queue) {
    const ContextScope scope(queue.context);
    check(driver().cuStreamSynchronize(queue.handle), "finish the CUDA stream's work");
}

bool is_capturing(const Queue& queue) {
    const ContextScope scope(queue.context);
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    check(driver().cuStreamIsCapturing(queue.handle, &status), "use the CUDA stream");
    return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

bool relax_capture_mode() {
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    return has_started() && driver().cuThreadExchangeStreamCaptureMode(&mode) == CUDA_SUCCESS;
}

CUevent create_event(const CudaContext& context) {
    const ContextScope scope(context);
    CUevent event = nullptr;
    check(driver().cuEventCreate(&event, CU_EVENT_DISABLE_TIMING), "create a CUDA event");
    return event;
}

void destroy_event(const CudaContext& context, CUevent event) noexcept {
    clean_up(context, "destroy a CUDA event", [&] { return driver().cuEventDestroy(event); });
}

void record_event(const Queue& queue, CUevent event) {
    const ContextScope scope(queue.context);
    check(driver().cuEventRecord(event, queue.handle), "record a CUDA event");
}

void wait_for_event(const Queue& queue, CUevent event) {
    const ContextScope scope(queue.context);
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

}  // namespace lightwell::core::cuda
