#pragma once

#include <cstdint>
#include <memory>

#include <lightwell/core/array_view.hpp>
#include <lightwell/core/device.hpp>

namespace lightwell {

namespace core {
struct ArrayStorage;
struct ArrayAccess;
}  // namespace core

enum class Order : std::uint8_t { c, fortran };

/// A contiguous array that owns its memory, on the host or a device. Copies share the memory.
class Array {
public:
    /// The elements start out undefined. A CUDA array is ordered on its device's default stream.
    /// Throws `out_of_memory`, `too_large` or `unavailable`.
    Array(DType dtype, const Dims& shape, Device device = Device::cpu(), Order order = Order::c);

    [[nodiscard]] void* data() const { return view_.data; }
    [[nodiscard]] DType dtype() const { return view_.dtype; }
    [[nodiscard]] const Dims& shape() const { return view_.shape; }
    [[nodiscard]] const Dims& strides() const { return view_.strides; }
    [[nodiscard]] std::int64_t size_in_bytes() const;
    [[nodiscard]] Device device() const;
    /// Work on the elements belongs on this stream.
    [[nodiscard]] Stream stream() const { return view_.stream; }

    /// Valid while a copy of this array lives.
    [[nodiscard]] const MutableArrayView& view() const { return view_; }
    operator ArrayView() const { return view_; }

    /// This array if it is on `device` already, else a copy, which waits and is counted.
    [[nodiscard]] Array to(Device device) const;

private:
    friend struct core::ArrayAccess;
    Array(std::shared_ptr<core::ArrayStorage> storage, const MutableArrayView& view);

    std::shared_ptr<core::ArrayStorage> storage_;
    MutableArrayView view_;
};

}  // namespace lightwell
