#include "share/export/layout_array.hpp"

#include "core/array_layout.hpp"
#include "core/errors.hpp"

namespace lightwell::share {

MutableArrayView array_in(const MemoryLayout& image, void* data, Stream stream) {
    if (image.channels == 0) {
        return {data, DType::uint8, {image.size}, {1}, stream};
    }
    const std::int64_t element = size_of(image.dtype);
    const std::int64_t texel = element * image.channels;
    if (image.depth == 1) {
        return {data,
                image.dtype,
                {image.height, image.width, image.channels},
                {image.stride, texel, element},
                stream};
    }
    return {data,
            image.dtype,
            {image.depth, image.height, image.width, image.channels},
            {image.stride * image.height, image.stride, texel, element},
            stream};
}

MutableArrayView part_of(const MutableArrayView& whole, std::int64_t size, DType dtype,
                         const Dims& shape, std::int64_t offset) {
    const std::int64_t element = size_of(dtype);
    const std::int64_t bytes = core::element_count(shape) * element;
    if (offset < 0 || offset > size || bytes > size - offset) {
        core::fail(ErrorKind::invalid_argument,
                   "a {} array of shape {} at byte {} does not fit in the memory's {} bytes",
                   to_string(dtype), to_string(shape), offset, size);
    }
    // A kernel that reads a misaligned element ruins its CUDA context.
    std::byte* first = static_cast<std::byte*>(whole.data) + offset;
    if (reinterpret_cast<std::uintptr_t>(first) % element != 0) {
        core::fail(ErrorKind::invalid_argument,
                   "a {} array must start at a multiple of {} bytes in its allocation",
                   to_string(dtype), element);
    }
    return {first, dtype, shape, core::contiguous_strides(dtype, shape), whole.stream};
}

}  // namespace lightwell::share
