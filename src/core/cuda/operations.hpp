#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "core/queue.hpp"

struct CUevent_st;

/// What the rest of `core` asks of CUDA. Without CUDA in the build, `absent.cpp` answers.
/// Each call makes its context current only for its own duration.
namespace lightwell::core::cuda {

[[nodiscard]] std::string device_name(int ordinal);

/// False once the context was destroyed or reset, or the driver has shut down. Its resources
/// went with it, and their handles must not be used.
[[nodiscard]] bool is_alive(const CudaContext& context) noexcept;

[[nodiscard]] Queue default_queue(int ordinal);
[[nodiscard]] Queue queue_of_stream(CUstream_st* stream, int fallback_ordinal);
[[nodiscard]] Queue queue_of_array(const ArrayView& view);

/// Whether the CPU would fault on this address because it is device memory. Never loads the driver.
[[nodiscard]] bool is_device_only(const void* pointer);

[[nodiscard]] std::byte* allocate(const Queue& queue, std::int64_t bytes);
void deallocate(const CudaContext& context, std::byte* data) noexcept;
void copy(const Queue& queue, void* to, const void* from, std::int64_t bytes);
void fill_zero(const Queue& queue, void* to, std::int64_t bytes);

[[nodiscard]] CUstream_st* create_stream(const CudaContext& context);
void destroy_stream(const CudaContext& context, CUstream_st* stream) noexcept;
void synchronize(const Queue& queue);
[[nodiscard]] bool is_capturing(const Queue& queue);
/// Returns false if the driver has not been started.
bool relax_capture_mode();

[[nodiscard]] CUevent_st* create_event(const CudaContext& context);
void destroy_event(const CudaContext& context, CUevent_st* event) noexcept;
void record_event(const Queue& queue, CUevent_st* event);
void wait_for_event(const Queue& queue, CUevent_st* event);
[[nodiscard]] bool is_event_done(const CudaContext& context, CUevent_st* event);
void synchronize_event(const CudaContext& context, CUevent_st* event);

}  // namespace lightwell::core::cuda
