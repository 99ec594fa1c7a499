#pragma once

#include <lightwell/core/array_view.hpp>
#include <lightwell/share/transfer.hpp>

#include "share/route/attachment.hpp"
#include "share/transfer/transfer_kernels.hpp"

namespace lightwell::share {

/// A user's array seen as pixels, with any flip folded into its strides.
struct PixelArray {
    Elements elements;
    DType dtype;
    Box size;
    int channels;
    bool has_layers;  ///< Whether it has an axis for them.
    core::Queue queue;

    [[nodiscard]] bool is_empty() const {
        return size.width == 0 || size.height == 0 || size.depth == 0;
    }
};

/// Throws `invalid_argument` for an array that is no picture. With `is_stack`, three axes that do
/// not end in channels are layers, not planes.
[[nodiscard]] PixelArray as_pixels(const ArrayView& array, const TransferOptions& options,
                                   bool is_stack = false);

/// Also refuses a broadcast array, whose elements cannot each hold a value.
[[nodiscard]] PixelArray as_writable_pixels(const MutableArrayView& array,
                                            const TransferOptions& options, bool is_stack = false);

}  // namespace lightwell::share
