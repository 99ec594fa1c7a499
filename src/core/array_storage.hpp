#pragma once

#include <memory>
#include <utility>

#include <lightwell/core/array.hpp>

#include "core/memory.hpp"

namespace lightwell::core {

struct ArrayStorage {
    Queue queue;
    /// Keeps `queue` alive when the stream is Lightwell's own.
    std::shared_ptr<const OwnedQueue> queue_owner;
    Memory memory;
};

/// Lets other layers hand out their memory as an `Array`.
struct ArrayAccess {
    [[nodiscard]] static Array make(std::shared_ptr<ArrayStorage> storage, DType dtype,
                                    const Dims& shape, Order order = Order::c);
};

}  // namespace lightwell::core
