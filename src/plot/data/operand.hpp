#pragma once

#include <algorithm>
#include <bitset>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include <lightwell/core/array_view.hpp>

#include "core/queue.hpp"

namespace lightwell::plot {

/// One of a layer's arrays, of any rank, with a stride in bytes for every axis. The default stands
/// for an array that was not given.
struct Operand {
    const std::byte* data = nullptr;
    DType dtype = DType::float32;
    Dims shape{};
    Dims strides{};
    std::optional<DType> masked_dtype{};  ///< As in `ArrayView`.
    /// Anything of the layer's own, on the host, that must show with this update and no other.
    std::shared_ptr<const void> note{};

    /// The view is `checked`.
    [[nodiscard]] static Operand of(const ArrayView& view) {
        return {static_cast<const std::byte*>(view.data), view.dtype, view.shape, view.strides};
    }

    [[nodiscard]] bool empty() const {
        return data == nullptr || std::find(shape.begin(), shape.end(), 0) != shape.end();
    }

    /// With each broadcast element only once.
    [[nodiscard]] Operand distinct() const {
        Operand result = *this;
        for (int axis = 0; axis < shape.rank(); ++axis) {
            result.shape[axis] = strides[axis] == 0 && shape[axis] > 1 ? 1 : shape[axis];
        }
        return result;
    }

    [[nodiscard]] ArrayView view() const { return {data, dtype, shape, strides}; }
};

/// An array as the user hands it over.
struct Input {
    Operand operand;
    core::Queue queue;  ///< From `Queue::of` its view.
};

/// Some of a layer's arrays, by their places.
using OperandSet = std::bitset<64>;

/// The stream that a layer's arrays are kept on: that of the first on a GPU, if any is.
[[nodiscard]] inline const core::Queue& main_queue(std::span<const Input> inputs) {
    const auto found = std::ranges::find_if(
        inputs, [](const Input& input) { return input.queue.is_cuda() && !input.operand.empty(); });
    return found != inputs.end() ? found->queue : inputs.front().queue;
}

/// Those that have elements, and have them on the host.
[[nodiscard]] inline OperandSet on_host(std::span<const Input> inputs) {
    OperandSet found;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        found.set(index, !inputs[index].queue.is_cuda() && !inputs[index].operand.empty());
    }
    return found;
}

}  // namespace lightwell::plot
