// Sharing with Vulkan.

#include <lightwell/share/vulkan.hpp>

#include "capi/sharing.hpp"

using namespace lightwell;
using namespace lightwell::capi;

namespace {

struct AllocationObject {
    static constexpr std::string_view noun = "an allocation";
    vulkan::ExportedMemory memory;
};

struct SemaphoreObject {
    static constexpr std::string_view noun = "a semaphore";
    vulkan::TimelineSemaphore semaphore;
};

Device cuda_numbered(std::int32_t number) {
    if (number < 0) {
        reject("`cuda_device` is {}; give a CUDA device's number", number);
    }
    return Device::cuda(number);
}

}  // namespace

lightwell_status lightwell_device_uuid(int32_t cuda_device, uint8_t* uuid) {
    return guarded([&] {
        std::uint8_t* place = &required(uuid, "uuid");
        std::ranges::copy(vulkan::device_uuid(cuda_numbered(cuda_device)), place);
    });
}

lightwell_status lightwell_device_find(const uint8_t* uuid, int32_t* cuda_device) {
    return guarded([&] {
        const std::span<const std::uint8_t, 16> wanted(&required(uuid, "uuid"), 16);
        std::int32_t& number = required(cuda_device, "cuda_device");
        const auto found = vulkan::find_device(wanted);
        number = found ? found->index : -1;
    });
}

lightwell_status lightwell_allocation_create(const lightwell_allocation_request* request,
                                             lightwell_memory* memory, lightwell_array* array,
                                             lightwell_allocation* allocation) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(allocation, "allocation");
        const auto asked = read(request, "request");
        const Output described(memory, "memory");
        const Output bytes(array, "array");
        const Stream stream = to_stream(asked.device_kind, asked.stream);
        const Device device = stream.kind() == DeviceKind::cuda ? cuda_numbered(asked.cuda_device)
                                                                : Device{stream.kind()};
        const auto result = vulkan::ExportedMemory::allocate(device, asked.size, stream);
        lightwell_memory ours = from_layout(result.layout());
        const lightwell_array elements = from_view(result.array(DType::uint8, {asked.size}));
        FileDescriptor descriptor = result.descriptor();
        handle = add_new<AllocationObject>(result);
        ours.fd = descriptor.release();
        described.fill(ours);
        bytes.fill(elements);
    });
}

lightwell_status lightwell_semaphore_import(int32_t fd, int32_t cuda_device,
                                            lightwell_semaphore* semaphore) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(semaphore, "semaphore");
        handle = add_new<SemaphoreObject>(
            vulkan::TimelineSemaphore::open(fd, cuda_numbered(cuda_device)));
    });
}

lightwell_status lightwell_semaphore_wait(lightwell_semaphore semaphore, uint64_t value,
                                          void* stream) {
    return guarded([&] {
        find<SemaphoreObject>(semaphore)->semaphore.wait(value,
                                                         to_stream(LIGHTWELL_DEVICE_CUDA, stream));
    });
}

lightwell_status lightwell_semaphore_signal(lightwell_semaphore semaphore, uint64_t value,
                                            void* stream) {
    return guarded([&] {
        find<SemaphoreObject>(semaphore)->semaphore.signal(
            value, to_stream(LIGHTWELL_DEVICE_CUDA, stream));
    });
}
