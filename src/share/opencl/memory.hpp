#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/opencl/driver.hpp"
#include "core/opencl/operations.hpp"

/// OpenCL's buffers. Sizes and offsets are in bytes.
namespace lightwell::share::cl {

using core::opencl::ask;
using core::opencl::check;
using core::opencl::driver;
using core::opencl::has_extension;
using core::opencl::keep_order;
using core::opencl::Memory;

/// As `check`, but throws `Refused` for anything other than lack of memory.
void check_or_refuse(cl_int status, std::string_view action, const char* remedy);

/// Counted. Throws `out_of_memory`.
[[nodiscard]] Memory allocate(const core::Queue& queue, std::int64_t bytes);

/// Holds `owner` for as long as anybody holds the buffer, or has work queued on it.
void tie(cl_mem buffer, std::shared_ptr<const void> owner);

// Each is in order with the queue's other commands. The last two wait, and count nothing.
void copy(const core::Queue& queue, cl_mem to, std::int64_t to_offset, cl_mem from,
          std::int64_t from_offset, std::int64_t bytes);
void write(const core::Queue& queue, cl_mem to, const void* from, std::int64_t bytes);
void read(const core::Queue& queue, void* to, cl_mem from, std::int64_t bytes,
          std::int64_t offset = 0);

/// Throws `Refused` unless the device works in place on host memory that is aligned like `data`,
/// which it leaves alone. OpenCL allows a driver to keep a copy, so this tries a transfer.
void require_host_pointers(const core::Queue& queue, const void* data, std::int64_t bytes);

/// A buffer that is that memory, once `require_host_pointers` has passed.
[[nodiscard]] Memory wrap(const core::Queue& queue, void* data, std::int64_t bytes);

}  // namespace lightwell::share::cl
