#include <lightwell/share/vulkan.hpp>

#include <algorithm>

#include "core/array_layout.hpp"
#include "gl/gpu_identity.hpp"
#include "share/cuda/foreign_memory.hpp"
#include "share/cuda/timeline.hpp"
#include "share/export/layout_array.hpp"
#include "share/memory/exportable.hpp"
#include "share/memory/refused.hpp"
#include "share/route/rules.hpp"

namespace lightwell {

struct share::Allocation {
    core::Queue queue;
    std::shared_ptr<Exportable> memory;
    MemoryLayout layout;
};

namespace vulkan {
namespace {

/// A default stream is that of the current context if this is on the device, else the primary's.
core::Queue queue_on(Device device, std::optional<Stream> stream) {
    if (device.kind == DeviceKind::opencl) {
        core::fail(ErrorKind::invalid_argument, "Vulkan shares with CUDA or the CPU, not OpenCL");
    }
    const Stream plain = device.kind == DeviceKind::cuda ? Stream::cuda() : Stream::cpu();
    const core::Queue queue = core::Queue::of(stream.value_or(plain), device);
    if (queue.device == device) {
        return queue;
    }
    if (queue.stream() != plain) {
        core::fail(ErrorKind::invalid_argument, "memory on {} cannot have a stream of {}",
                   to_string(device), to_string(queue.device));
    }
    return core::Queue::on(device);
}

[[noreturn]] void cannot_export(const share::Refused& refused) {
    core::fail(ErrorKind::unavailable, "{}; {}", refused.what(), refused.remedy());
}

}  // namespace

DeviceUuid device_uuid(Device device) {
    if (device.kind != DeviceKind::cuda) {
        core::fail(ErrorKind::invalid_argument, "only CUDA's devices have a UUID here, not {}",
                   to_string(device));
    }
    return gl::uuid_of_cuda_device(device.index);
}

std::optional<Device> find_device(std::span<const std::uint8_t, 16> uuid) {
    DeviceUuid wanted{};
    std::ranges::copy(uuid, wanted.begin());
    return gl::cuda_device_with(wanted);
}

ExportedMemory ExportedMemory::allocate(Device device, std::int64_t bytes,
                                        std::optional<Stream> stream) try {
    if (bytes < 1 || bytes > core::max_elements) {
        core::fail(bytes < 1 ? ErrorKind::invalid_argument : ErrorKind::too_large,
                   "exported memory has from 1 to {} bytes, not {}", core::max_elements, bytes);
    }
    const core::Queue queue = queue_on(device, stream);
    const auto memory = queue.is_cuda() ? share::allocate_for_vulkan(queue, bytes)
                                        : share::allocate_host_pages(bytes);
    MemoryLayout layout{.kind = memory->kind(), .allocation_size = memory->size(), .size = bytes};
    if (queue.is_cuda()) {
        layout.device_uuid = device_uuid(device);
    } else {
        // The first descriptor moves host pages into a file, which must not happen under Vulkan.
        (void)memory->descriptor(layout.kind);
    }
    return ExportedMemory(
        std::make_shared<share::Allocation>(share::Allocation{queue, memory, layout}));
} catch (const share::Refused& refused) {
    cannot_export(refused);
}

const share::Allocation& ExportedMemory::state() const {
    if (state_ == nullptr) {
        share::broken(Rule::object_closed, "moved-from memory");
    }
    return *state_;
}

FileDescriptor ExportedMemory::descriptor() const try {
    return state().memory->descriptor(layout().kind);
} catch (const share::Refused& refused) {
    cannot_export(refused);
}

const MemoryLayout& ExportedMemory::layout() const {
    return state().layout;
}

void* ExportedMemory::data() const {
    return state().memory->data();
}

Device ExportedMemory::device() const {
    return state().queue.device;
}

MutableArrayView ExportedMemory::array(DType dtype, const Dims& shape, std::int64_t offset) const {
    return share::part_of(share::array_in(layout(), data(), state().queue.stream()), layout().size,
                          dtype, shape, offset);
}

TimelineSemaphore TimelineSemaphore::open(int descriptor, Device device) {
    FileDescriptor copy = share::duplicate(descriptor);
    if (device.kind != DeviceKind::cuda) {
        core::fail(ErrorKind::unavailable,
                   "only CUDA can import a timeline semaphore, not {}; on the host, use "
                   "vkWaitSemaphores and vkSignalSemaphore",
                   to_string(device));
    }
    return TimelineSemaphore(share::import_timeline(queue_on(device, {}), std::move(copy)));
}

share::Timeline& TimelineSemaphore::state() const {
    if (state_ == nullptr) {
        share::broken(Rule::object_closed, "a moved-from semaphore");
    }
    return *state_;
}

void TimelineSemaphore::wait(std::uint64_t value, Stream stream) const {
    state().wait(value, stream);
}

void TimelineSemaphore::signal(std::uint64_t value, Stream stream) const {
    state().signal(value, stream);
}

Device TimelineSemaphore::device() const {
    return state().device();
}

}  // namespace vulkan
}  // namespace lightwell
