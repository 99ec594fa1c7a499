#include <lightwell/core/array.hpp>

#include "core/array_layout.hpp"
#include "core/array_storage.hpp"

namespace lightwell {
namespace {

std::shared_ptr<core::ArrayStorage> allocate(Device device, std::int64_t bytes) {
    auto storage = std::make_shared<core::ArrayStorage>();
    storage->queue = core::Queue::on(device);
    storage->memory = core::Memory(storage->queue, bytes);
    return storage;
}

}  // namespace

Array core::ArrayAccess::make(std::shared_ptr<ArrayStorage> storage, DType dtype, const Dims& shape,
                              Order order) {
    const MutableArrayView view{storage->memory.data(), dtype, shape,
                                contiguous_strides(dtype, shape, order), storage->queue.stream()};
    return {std::move(storage), view};
}

Array::Array(std::shared_ptr<core::ArrayStorage> storage, const MutableArrayView& view)
    : storage_(std::move(storage)), view_(view) {}

Array::Array(DType dtype, const Dims& shape, Device device, Order order)
    : Array(core::ArrayAccess::make(allocate(device, core::element_count(shape) * size_of(dtype)),
                                    dtype, shape, order)) {}

std::int64_t Array::size_in_bytes() const {
    return core::element_count(shape()) * size_of(dtype());
}

Device Array::device() const {
    return storage_->queue.device;
}

Array Array::to(Device device) const {
    const core::Queue& source = storage_->queue;
    if (device == source.device) {
        return *this;
    }
    if (source.is_cuda() && device.kind == DeviceKind::cuda) {
        return to(Device::cpu()).to(device);
    }
    const std::int64_t bytes = size_in_bytes();
    auto target = allocate(device, bytes);
    if (source.is_cuda()) {
        core::download(source.outside_captures(), target->memory.data(), data(), bytes);
    } else {
        core::upload(target->queue.outside_captures(), target->memory.data(), data(), bytes);
    }
    const MutableArrayView view{target->memory.data(), dtype(), shape(), strides(),
                                target->queue.stream()};
    return {std::move(target), view};
}

}  // namespace lightwell
