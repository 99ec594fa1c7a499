#pragma once

#include <lightwell/core/array_view.hpp>
#include <lightwell/share/descriptor.hpp>

namespace lightwell::share {

/// The object at `data`, shaped as `ImportedMemory::array` describes.
[[nodiscard]] MutableArrayView array_in(const MemoryLayout& image, void* data, Stream stream);

/// An array in C order within the `size` bytes of `whole`, as `ImportedMemory::array` describes.
[[nodiscard]] MutableArrayView part_of(const MutableArrayView& whole, std::int64_t size,
                                       DType dtype, const Dims& shape, std::int64_t offset);

}  // namespace lightwell::share
