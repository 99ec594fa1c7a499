#pragma once

#include <cstdint>

#include <lightwell/core/array_view.hpp>

/// What `cl_mem` points to.
struct _cl_mem;  // NOLINT(bugprone-reserved-identifier)

namespace lightwell::opencl {

/// Describes an array in an OpenCL buffer that the caller owns.
struct ArrayView {
    _cl_mem* buffer = nullptr;
    DType dtype = DType::float32;
    Dims shape{};
    /// In bytes, of any sign or zero. Left empty, the array is contiguous in C order.
    Dims strides{};
    /// The queue that produces it.
    Stream stream{};
    /// Of the element whose every index is 0, in bytes.
    std::int64_t offset = 0;
};

}  // namespace lightwell::opencl
