#pragma once

#include <lightwell/core/array.hpp>

// For programs that pass arrays between libraries, each with streams of its own. A default CUDA
// stream is that of the current context if this is on the device in question, else the primary's.

namespace lightwell {

/// Asks the pointer. Throws `invalid_argument` if the memory is not where the stream says.
[[nodiscard]] Device device_of(const ArrayView& array);

/// Tells the array's CUDA context from every other that the process has had. 0 for the CPU.
[[nodiscard]] std::uint64_t context_id(const ArrayView& array);

/// Puts later work on `stream` after the work queued so far on the array's stream.
/// For `Stream::cpu()` that is a counted wait; nothing else waits.
void order_after(const ArrayView& array, Stream stream);

/// The reverse: puts the work queued so far on `stream` before later work on the array's stream.
void order_before(const ArrayView& array, Stream stream);

/// A new array in C order, on the stream and in its CUDA context. The stream must outlive its use.
[[nodiscard]] Array array_on(Device device, Stream stream, DType dtype, const Dims& shape);

}  // namespace lightwell
