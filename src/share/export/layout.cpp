// A layout may come from another process, so nothing in it is trusted.

#include "share/export/layout.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <initializer_list>

#include "core/errors.hpp"
#include "share/cuda/foreign_memory.hpp"

namespace lightwell {
namespace {

constexpr std::int64_t largest_allocation = std::int64_t{1} << 41;

/// Whether the product of numbers that are not negative is at most `limit`.
bool product_fits(std::initializer_list<std::int64_t> factors, std::int64_t limit) {
    std::int64_t product = 1;
    for (const std::int64_t factor : factors) {
        if (__builtin_mul_overflow(product, factor, &product)) {
            return false;
        }
    }
    return product <= limit;
}

template <class... Args>
void require(bool holds, int descriptor, fmt::format_string<Args...> why, Args&&... args) {
    if (!holds) {
        core::fail(ErrorKind::invalid_argument, "the layout does not fit descriptor {}: {}",
                   descriptor, fmt::format(why, std::forward<Args>(args)...));
    }
}

void check_image(int descriptor, const MemoryLayout& layout) {
    require(std::min({layout.width, layout.height, layout.depth, layout.channels}) >= 0 &&
                layout.stride >= 0 && layout.channels <= 4,
            descriptor, "no image is {}x{}x{} with {} channels and a stride of {}", layout.width,
            layout.height, layout.depth, layout.channels, layout.stride);
    if (layout.channels > 0) {
        require(std::min({layout.width, layout.height, layout.depth}) > 0, descriptor,
                "its image is empty");
        require(product_fits({layout.width, layout.channels, size_of(layout.dtype)}, layout.stride),
                descriptor, "a row of {} texels is longer than its stride of {} bytes",
                layout.width, layout.stride);
        // A kernel that reads a misaligned element ruins its CUDA context.
        const std::int64_t element = size_of(layout.dtype);
        require(layout.offset % element == 0 && layout.stride % element == 0, descriptor,
                "its offset, {}, and stride, {}, must be multiples of an element's {} bytes",
                layout.offset, layout.stride, element);
    }
    if (layout.channels > 0 || layout.modifier == linear_modifier) {
        require(
            product_fits({layout.stride, layout.height, std::max(layout.depth, 1)}, layout.size),
            descriptor, "{}x{} rows of {} bytes are more than its {} bytes", layout.height,
            layout.depth, layout.stride, layout.size);
    }
}

}  // namespace

void share::check_bounds(int descriptor, const MemoryLayout& layout) {
    const std::string_view kind = to_string(layout.kind);
    struct stat status {};
    if (fstat(descriptor, &status) != 0) {
        core::fail(ErrorKind::invalid_argument, "{} is not an open descriptor", descriptor);
    }
    require(layout.allocation_size <= largest_allocation && layout.size > 0 && layout.offset >= 0 &&
                layout.size <= layout.allocation_size &&
                layout.offset <= layout.allocation_size - layout.size,
            descriptor, "{} bytes at offset {} cannot lie in an allocation of {}", layout.size,
            layout.offset, layout.allocation_size);
    check_image(descriptor, layout);

    if (layout.kind == DescriptorKind::opaque) {
        require(S_ISCHR(status.st_mode), descriptor,
                "it is not of the kind {}, which is the memory of NVIDIA's driver", kind);
        return;
    }
    std::int64_t size = S_ISREG(status.st_mode) ? status.st_size : -1;
    if (layout.kind == DescriptorKind::dma_buf && size <= 0 && !S_ISCHR(status.st_mode)) {
        size = lseek(descriptor, 0, SEEK_END);
    }
    require(size >= 0, descriptor, "it is not of the kind {}", kind);
    require(layout.allocation_size <= size, descriptor, "it holds {} bytes, not {}", size,
            layout.allocation_size);
}

void check_layout(int descriptor, const MemoryLayout& layout) {
    share::check_bounds(descriptor, layout);
    if (layout.kind == DescriptorKind::opaque) {
        share::check_opaque_size(descriptor, layout);
    }
}

}  // namespace lightwell
