#pragma once

#include "kernel/elements.hpp"
#include "plot/data/raster.hpp"

namespace lightwell::plot {

/// The NaN that stands for a masked element, as `ArrayView::masked_dtype` describes.
template <class Value>
LIGHTWELL_PORTABLE Value mask_mark() {
    using Bits = std::conditional_t<sizeof(Value) == 4, std::uint32_t, std::uint64_t>;
    return kernel::bit_cast<Value>(~Bits{0});
}

/// The address is that of an element's first channel.
LIGHTWELL_PORTABLE bool is_masked_at(const Raster& raster, const std::byte* address) {
    return raster.is_masked &&
           (raster.dtype == DType::float32 ? kernel::load<std::int32_t>(address) == -1
                                           : kernel::load<std::int64_t>(address) == -1);
}

}  // namespace lightwell::plot
