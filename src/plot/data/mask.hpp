#pragma once

#include "kernel/elements.hpp"
#include "plot/data/raster.hpp"

namespace lightwell::plot {

/// The NaN that stands for a masked element, as `ArrayView::masked_dtype` describes.
template <class Value>
LIGHTWELL_PORTABLE Value mask_mark() {
    return kernel::bit_cast<Value>(~kernel::BitsOf<Value>{0});
}

/// Whether any channel of the element at this address is masked.
LIGHTWELL_PORTABLE bool is_masked_at(const Raster& raster, const std::byte* address) {
    for (int channel = 0; raster.is_masked && channel < raster.channels; ++channel) {
        const std::byte* at = address + channel * raster.channel_stride;
        if (raster.dtype == DType::float32 ? kernel::load<std::int32_t>(at) == -1
                                           : kernel::load<std::int64_t>(at) == -1) {
            return true;
        }
    }
    return false;
}

}  // namespace lightwell::plot
