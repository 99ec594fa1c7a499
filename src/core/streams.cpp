#include <lightwell/core/streams.hpp>

#include "core/array_layout.hpp"
#include "core/array_storage.hpp"
#include "core/errors.hpp"
#include "core/event.hpp"

namespace lightwell {
namespace {

core::Queue queue_near(Device device, Stream stream) {
    const core::Queue queue = core::Queue::of(stream, device);
    const bool strays = queue.is_cuda() && queue.handle == nullptr && queue.device != device;
    return strays && device.kind == DeviceKind::cuda ? core::Queue::on(device) : queue;
}

}  // namespace

Device device_of(const ArrayView& array) {
    return core::Queue::of(core::checked(array)).device;
}

std::uint64_t context_id(const ArrayView& array) {
    const core::Queue queue = core::Queue::of(core::checked(array));
    return queue.is_cuda() ? queue.context.id + 1 : 0;
}

void order_after(const ArrayView& array, Stream stream) {
    const core::Queue own = core::Queue::of(core::checked(array));
    core::order_queues(own, queue_near(own.device, stream));
}

void order_before(const ArrayView& array, Stream stream) {
    const core::Queue own = core::Queue::of(core::checked(array));
    core::order_queues(queue_near(own.device, stream), own);
}

Array array_on(Device device, Stream stream, DType dtype, const Dims& shape) {
    auto storage = std::make_shared<core::ArrayStorage>();
    storage->queue = queue_near(device, stream);
    if (storage->queue.device != device) {
        core::fail(ErrorKind::invalid_argument, "an array on {} cannot have a stream of {}",
                   to_string(device), to_string(storage->queue.device));
    }
    storage->memory = core::Memory(storage->queue, core::element_count(shape) * size_of(dtype));
    return core::ArrayAccess::make(std::move(storage), dtype, shape);
}

}  // namespace lightwell
