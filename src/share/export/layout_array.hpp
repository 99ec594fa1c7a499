#pragma once

#include <lightwell/core/array_view.hpp>
#include <lightwell/share/descriptor.hpp>

namespace lightwell::share {

/// The object at `data`, shaped as `ImportedMemory::array` describes.
[[nodiscard]] MutableArrayView array_in(const MemoryLayout& image, void* data, Stream stream);

}  // namespace lightwell::share
