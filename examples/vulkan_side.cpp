#include "vulkan_side.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <string>

namespace example {
namespace {

constexpr auto opaque_memory = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr auto host_pointer = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;
constexpr auto opaque_semaphore = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
/// A real program looks for the family that it needs. On these drivers the first does everything.
constexpr std::uint32_t family = 0;

void check(VkResult result, const std::string& action) {
    if (result != VK_SUCCESS) {
        throw std::runtime_error("Vulkan cannot " + action + ": error " + std::to_string(result));
    }
}

template <class Struct>
Struct tagged(VkStructureType type, const void* next = nullptr) {
    Struct value{};
    value.sType = type;
    value.pNext = const_cast<void*>(next);
    return value;
}

struct Loader {
    PFN_vkGetInstanceProcAddr find;
    VkInstance instance;
};

Loader start_loader() {
    void* library = dlopen("libvulkan.so.1", RTLD_NOW);
    if (library == nullptr) {
        throw NoVulkan("there is no Vulkan loader; install libvulkan1");
    }
    const auto find =
        reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"));
    auto application = tagged<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
    application.apiVersion = VK_API_VERSION_1_2;
    auto info = tagged<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    info.pApplicationInfo = &application;
    const auto create = reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"));
    VkInstance instance = VK_NULL_HANDLE;
    if (create(&info, nullptr, &instance) != VK_SUCCESS) {
        throw NoVulkan("Vulkan has no driver; install the GPU's, or mesa-vulkan-drivers");
    }
    return {find, instance};
}

/// It lasts as long as the process, as Mesa's drivers leak each time that they are unloaded.
const Loader& the_loader() {
    static const Loader loader = start_loader();
    return loader;
}

}  // namespace

struct VulkanSide::Wanted {
    std::int64_t size = 0;
    VkMemoryPropertyFlags properties = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    std::uint32_t allowed_types = ~0U;
    /// How it is shared, which the buffer and its memory must both be told.
    VkExternalMemoryHandleTypeFlags handle_type = 0;
    const void* sharing = nullptr;
    bool dedicated = false;
    std::int64_t offset = 0;
};

VulkanSide::VulkanSide(const std::optional<Uuid>& gpu) : VulkanSide() {
    load_functions();
    choose(gpu);
    start_device();
    submitted_.semaphore = new_semaphore(VK_SEMAPHORE_TYPE_TIMELINE, false);
}

VulkanSide::~VulkanSide() {
    if (device_ != VK_NULL_HANDLE) {
        vkDeviceWaitIdle(device_);
        while (!buffers_.empty()) {
            destroy(Buffer(buffers_.back()));
        }
        for (VkSemaphore each : semaphores_) {
            vkDestroySemaphore(device_, each, nullptr);
        }
        vkDestroyCommandPool(device_, pool_, nullptr);
        vkDestroyDevice(device_, nullptr);
    }
}

void VulkanSide::load_functions() {
    const Loader& loader = the_loader();
#define EXAMPLE_LOAD(name) name = reinterpret_cast<PFN_##name>(loader.find(loader.instance, #name));
    EXAMPLE_VULKAN_FUNCTIONS(EXAMPLE_LOAD)
#undef EXAMPLE_LOAD
}

void VulkanSide::choose(const std::optional<Uuid>& gpu) {
    std::array<VkPhysicalDevice, 64> all{};
    std::uint32_t count = all.size();
    if (vkEnumeratePhysicalDevices(the_loader().instance, &count, all.data()) < 0) {
        count = 0;
    }
    for (std::uint32_t index = 0; index < count; ++index) {
        auto ids =
            tagged<VkPhysicalDeviceIDProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
        VkPhysicalDeviceProperties2 facts{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &ids, {}};
        vkGetPhysicalDeviceProperties2(all[index], &facts);
        std::ranges::copy(ids.deviceUUID, uuid_.begin());
        if (gpu ? uuid_ == *gpu : facts.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) {
            physical_ = all[index];
            is_gpu_ = gpu.has_value();
            return;
        }
    }
    throw NoVulkan(gpu ? "Vulkan does not list the GPU; install its Vulkan driver"
                       : "Vulkan has no CPU device; install mesa-vulkan-drivers");
}

void VulkanSide::start_device() {
    const float priority = 1;
    auto queue = tagged<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
    queue.queueFamilyIndex = family;
    queue.queueCount = 1;
    queue.pQueuePriorities = &priority;
    auto timelines = tagged<VkPhysicalDeviceTimelineSemaphoreFeatures>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TIMELINE_SEMAPHORE_FEATURES);
    timelines.timelineSemaphore = VK_TRUE;
    const std::array<const char*, 2> extensions{VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                                                is_gpu_
                                                    ? VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME
                                                    : VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME};
    auto info = tagged<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &timelines);
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    info.enabledExtensionCount = extensions.size();
    info.ppEnabledExtensionNames = extensions.data();
    check(vkCreateDevice(physical_, &info, nullptr, &device_), "open the device");
    vkGetDeviceQueue(device_, family, 0, &queue_);

    const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                       VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family};
    check(vkCreateCommandPool(device_, &pool, nullptr, &pool_), "make a command pool");
    const VkCommandBufferAllocateInfo buffers{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                              nullptr, pool_, VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                              static_cast<std::uint32_t>(commands_.size())};
    check(vkAllocateCommandBuffers(device_, &buffers, commands_.data()), "make command buffers");
}

VulkanSide::Buffer VulkanSide::new_buffer(const Wanted& wanted) {
    Buffer& buffer = buffers_.emplace_back(Buffer{.is_shared = wanted.handle_type != 0});
    const VkExternalMemoryBufferCreateInfo external{
        VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr, wanted.handle_type};
    auto info = tagged<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                           buffer.is_shared ? &external : nullptr);
    info.size = wanted.size;
    info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    check(vkCreateBuffer(device_, &info, nullptr, &buffer.handle), "make a buffer");

    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device_, buffer.handle, &needs);
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(physical_, &memory);
    std::uint32_t type = 0;
    while (((needs.memoryTypeBits & wanted.allowed_types) >> type & 1U) == 0 ||
           (memory.memoryTypes[type].propertyFlags & wanted.properties) != wanted.properties) {
        check(++type < memory.memoryTypeCount ? VK_SUCCESS : VK_ERROR_FEATURE_NOT_PRESENT,
              "find a type of memory");
    }
    buffer.allocation_size = wanted.offset + static_cast<std::int64_t>(needs.size);
    const VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                  wanted.sharing, VK_NULL_HANDLE, buffer.handle};
    const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                          wanted.dedicated ? &dedicated : wanted.sharing,
                                          static_cast<VkDeviceSize>(buffer.allocation_size), type};
    check(vkAllocateMemory(device_, &allocation, nullptr, &buffer.memory), "get memory");
    check(vkBindBufferMemory(device_, buffer.handle, buffer.memory, wanted.offset), "bind memory");
    return buffer;
}

VulkanSide::Buffer VulkanSide::host_buffer(std::int64_t size) {
    Buffer buffer = new_buffer({size, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                          VK_MEMORY_PROPERTY_HOST_COHERENT_BIT |
                                          VK_MEMORY_PROPERTY_HOST_CACHED_BIT});
    check(vkMapMemory(device_, buffer.memory, 0, VK_WHOLE_SIZE, 0, &buffer.mapped), "map memory");
    return buffer;
}

VulkanSide::Buffer VulkanSide::device_buffer(std::int64_t size) {
    return new_buffer({size});
}

VulkanSide::Buffer VulkanSide::exportable_buffer(std::int64_t size, bool dedicated,
                                                 std::int64_t offset) {
    const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                              nullptr, opaque_memory};
    return new_buffer({.size = size,
                       .handle_type = opaque_memory,
                       .sharing = &exported,
                       .dedicated = dedicated,
                       .offset = offset});
}

VulkanSide::Buffer VulkanSide::import_descriptor(int descriptor, std::int64_t allocation_size) {
    const VkImportMemoryFdInfoKHR imported{VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, nullptr,
                                           opaque_memory, descriptor};
    return new_buffer(
        {.size = allocation_size, .handle_type = opaque_memory, .sharing = &imported});
}

VulkanSide::Buffer VulkanSide::import_host_pages(void* pages, std::int64_t allocation_size) {
    auto facts = tagged<VkMemoryHostPointerPropertiesEXT>(
        VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT);
    check(vkGetMemoryHostPointerPropertiesEXT(device_, host_pointer, pages, &facts),
          "take the host pointer");
    const VkImportMemoryHostPointerInfoEXT imported{
        VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, nullptr, host_pointer, pages};
    return new_buffer({allocation_size, 0, facts.memoryTypeBits, host_pointer, &imported});
}

void VulkanSide::destroy(const Buffer& buffer) {
    vkDestroyBuffer(device_, buffer.handle, nullptr);
    vkFreeMemory(device_, buffer.memory, nullptr);
    std::erase_if(buffers_, [&](const Buffer& each) { return each.handle == buffer.handle; });
}

VkSemaphore VulkanSide::new_semaphore(VkSemaphoreType type, bool is_exported) {
    const VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                               nullptr, opaque_semaphore};
    const VkSemaphoreTypeCreateInfo typed{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                          is_exported ? &exported : nullptr, type, 0};
    const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &typed, 0};
    check(vkCreateSemaphore(device_, &info, nullptr, &semaphores_.emplace_back()),
          "make a semaphore");
    return semaphores_.back();
}

VkSemaphore VulkanSide::semaphore(VkSemaphoreType type) {
    return new_semaphore(type, is_gpu_);
}

int VulkanSide::descriptor(const Buffer& buffer) const {
    const VkMemoryGetFdInfoKHR request{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr,
                                       buffer.memory, opaque_memory};
    int number = -1;
    check(vkGetMemoryFdKHR(device_, &request, &number), "export memory");
    return number;
}

int VulkanSide::descriptor(VkSemaphore semaphore) const {
    const VkSemaphoreGetFdInfoKHR request{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr,
                                          semaphore, opaque_semaphore};
    int number = -1;
    check(vkGetSemaphoreFdKHR(device_, &request, &number), "export a semaphore");
    return number;
}

/// Shared memory belongs to VK_QUEUE_FAMILY_EXTERNAL, apart from the time of the copy.
void VulkanSide::hand_over(VkCommandBuffer commands, const Copy& copy, bool is_release) const {
    constexpr VkAccessFlags transfers = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    const auto barrier = [&](const Buffer& buffer, std::int64_t offset) {
        auto range = tagged<VkBufferMemoryBarrier>(VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER);
        range.srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
        range.dstAccessMask = transfers | VK_ACCESS_HOST_READ_BIT;
        range.srcQueueFamilyIndex = range.dstQueueFamilyIndex = family;
        if (buffer.is_shared) {
            (is_release ? range.dstQueueFamilyIndex : range.srcQueueFamilyIndex) =
                VK_QUEUE_FAMILY_EXTERNAL;
        }
        range.buffer = buffer.handle;
        range.offset = offset;
        range.size = copy.size;
        return range;
    };
    const std::array both{barrier(copy.from, copy.from_offset), barrier(copy.to, copy.to_offset)};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 0, nullptr,
                         both.size(), both.data(), 0, nullptr);
}

void VulkanSide::submit(const Copy& copy, Point wait_for, Point then_signal) {
    if (submitted_.value >= commands_.size()) {
        wait({submitted_.semaphore, submitted_.value - commands_.size() + 1});
    }
    VkCommandBuffer commands = commands_[submitted_.value % commands_.size()];
    auto begin = tagged<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
    begin.flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT;
    check(vkBeginCommandBuffer(commands, &begin), "record commands");
    hand_over(commands, copy, false);
    const VkBufferCopy region{static_cast<VkDeviceSize>(copy.from_offset),
                              static_cast<VkDeviceSize>(copy.to_offset),
                              static_cast<VkDeviceSize>(copy.size)};
    vkCmdCopyBuffer(commands, copy.from.handle, copy.to.handle, 1, &region);
    hand_over(commands, copy, true);
    check(vkEndCommandBuffer(commands), "record commands");

    const std::uint32_t waits = wait_for.semaphore != VK_NULL_HANDLE ? 1 : 0;
    const std::uint32_t signals = then_signal.semaphore != VK_NULL_HANDLE ? 2 : 1;
    const std::array signalled{submitted_.semaphore, then_signal.semaphore};
    const std::array values{submitted_.value + 1, then_signal.value};
    const VkTimelineSemaphoreSubmitInfo timeline{VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                                 nullptr,
                                                 waits,
                                                 &wait_for.value,
                                                 signals,
                                                 values.data()};
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            &timeline,
                            waits,
                            &wait_for.semaphore,
                            &stage,
                            1,
                            &commands,
                            signals,
                            signalled.data()};
    check(vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE), "submit work");
    ++submitted_.value;
}

void VulkanSide::finish() const {
    wait(submitted_);
}

void VulkanSide::wait(Point point) const {
    const VkSemaphoreWaitInfo info{
        VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, nullptr, 0, 1, &point.semaphore, &point.value};
    if (const VkResult result = vkWaitSemaphores(device_, &info, 10'000'000'000);
        result != VK_SUCCESS) {
        check(result, "wait for the value " + std::to_string(point.value) + ", having " +
                          std::to_string(value(point.semaphore)));
    }
}

void VulkanSide::signal(Point point) const {
    const VkSemaphoreSignalInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr,
                                     point.semaphore, point.value};
    check(vkSignalSemaphore(device_, &info), "signal a semaphore");
}

std::uint64_t VulkanSide::value(VkSemaphore semaphore) const {
    std::uint64_t number = 0;
    check(vkGetSemaphoreCounterValue(device_, semaphore, &number), "read a semaphore");
    return number;
}

}  // namespace example
