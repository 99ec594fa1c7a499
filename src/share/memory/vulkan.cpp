#include "share/memory/vulkan.hpp"

#include "share/memory/refused.hpp"

lightwell::share::VulkanFunction (*lightwell::share::tamper_with_vulkan)(const char*,
                                                                         VulkanFunction) = nullptr;

#if __has_include(<vulkan/vulkan_core.h>)

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "core/shared_library.hpp"

namespace lightwell::share {
namespace {

constexpr auto handle_type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
constexpr auto memory_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

void check(VkResult result, const char* action) {
    if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY) {
        core::fail(ErrorKind::out_of_memory, "out of GPU memory: Vulkan cannot {}", action);
    }
    if (result != VK_SUCCESS) {
        throw Refused(fmt::format("Vulkan cannot {} (error {})", action, static_cast<int>(result)),
                      "install the GPU's Vulkan driver, or name its file, such as "
                      "nvidia_icd.json, in VK_DRIVER_FILES");
    }
}

template <class Struct>
Struct tagged(VkStructureType type) {
    Struct value{};
    value.sType = type;
    return value;
}

VulkanFunction as_tests_have_it(const char* name, VulkanFunction function) {
    return tamper_with_vulkan != nullptr ? tamper_with_vulkan(name, function) : function;
}

// A loader such as volk keeps global pointers, which would clash with those of a user's program.
#define LIGHTWELL_VULKAN(name) \
    reinterpret_cast<PFN_##name>(as_tests_have_it(#name, find_(instance_, #name)))

/// The descriptor alone keeps the memory alive.
class VulkanMemory final : public Exportable {
public:
    VulkanMemory(FileDescriptor descriptor, std::int64_t size)
        : descriptor_(std::move(descriptor)), size_(size) {}

    [[nodiscard]] std::byte* data() const override { return nullptr; }
    [[nodiscard]] std::int64_t size() const override { return size_; }
    [[nodiscard]] DescriptorKind kind() const override { return DescriptorKind::opaque; }

    FileDescriptor descriptor(DescriptorKind kind) override {
        if (kind != DescriptorKind::opaque) {
            throw Refused("Vulkan's memory has only opaque descriptors", "ask for one of those");
        }
        return duplicate(descriptor_.get());
    }

private:
    FileDescriptor descriptor_;
    std::int64_t size_;
};

/// A Vulkan device that only makes things to export. It lasts as long as the process.
class VulkanDevice {
public:
    explicit VulkanDevice(const gl::Uuid& gpu) {
        try {
            start_instance();
            gpu_ = find_gpu(gpu);
            start_device();
        } catch (const Refused& refused) {
            refusal_ = refused;
        }
    }

    [[nodiscard]] std::array<FileDescriptor, 2> make_semaphore() const {
        if (refusal_) {
            throw Refused(*refusal_);
        }
        auto exported =
            tagged<VkExportSemaphoreCreateInfo>(VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO);
        exported.handleTypes = handle_type;
        const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exported, 0};
        VkSemaphore semaphore = VK_NULL_HANDLE;
        check(LIGHTWELL_VULKAN(vkCreateSemaphore)(device_, &info, nullptr, &semaphore),
              "make a semaphore");
        VkResult result = VK_SUCCESS;
        const auto export_one = [&] {
            const VkSemaphoreGetFdInfoKHR request{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                                  nullptr, semaphore, handle_type};
            int number = -1;
            result =
                std::min(result, LIGHTWELL_VULKAN(vkGetSemaphoreFdKHR)(device_, &request, &number));
            return FileDescriptor(number);
        };
        std::array descriptors{export_one(), export_one()};
        // The descriptors keep it alive.
        LIGHTWELL_VULKAN(vkDestroySemaphore)(device_, semaphore, nullptr);
        check(result, "export a semaphore");
        return descriptors;
    }

    [[nodiscard]] std::shared_ptr<Exportable> allocate(std::int64_t bytes) const {
        if (refusal_) {
            throw Refused(*refusal_);
        }
        const VkExternalMemoryBufferCreateInfo external{
            VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, nullptr, memory_type};
        auto info = tagged<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
        info.pNext = &external;
        info.size = bytes;
        info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                     VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;
        VkBuffer buffer = VK_NULL_HANDLE;
        check(LIGHTWELL_VULKAN(vkCreateBuffer)(device_, &info, nullptr, &buffer), "make a buffer");
        VkMemoryRequirements needs{};
        LIGHTWELL_VULKAN(vkGetBufferMemoryRequirements)(device_, buffer, &needs);

        // OpenGL is told that it is dedicated.
        const VkMemoryDedicatedAllocateInfo dedicated{
            VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, nullptr, VK_NULL_HANDLE, buffer};
        const VkExportMemoryAllocateInfo exported{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                                  &dedicated, memory_type};
        const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exported,
                                              needs.size, local_memory(needs.memoryTypeBits)};
        VkDeviceMemory memory = VK_NULL_HANDLE;
        VkResult result =
            LIGHTWELL_VULKAN(vkAllocateMemory)(device_, &allocation, nullptr, &memory);
        int number = -1;
        if (result == VK_SUCCESS) {
            const VkMemoryGetFdInfoKHR request{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr,
                                               memory, memory_type};
            result = LIGHTWELL_VULKAN(vkGetMemoryFdKHR)(device_, &request, &number);
            LIGHTWELL_VULKAN(vkFreeMemory)(device_, memory, nullptr);
        }
        FileDescriptor descriptor(number);
        LIGHTWELL_VULKAN(vkDestroyBuffer)(device_, buffer, nullptr);
        check(result, "allocate exportable memory");
        core::count_allocation();
        return std::make_shared<VulkanMemory>(std::move(descriptor), needs.size);
    }

private:
    /// The first of the allowed types that is on the GPU, or else the first.
    [[nodiscard]] std::uint32_t local_memory(std::uint32_t allowed) const {
        VkPhysicalDeviceMemoryProperties memory{};
        LIGHTWELL_VULKAN(vkGetPhysicalDeviceMemoryProperties)(gpu_, &memory);
        for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
            if ((allowed >> type & 1U) != 0 && (memory.memoryTypes[type].propertyFlags &
                                                VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0) {
                return type;
            }
        }
        return std::countr_zero(allowed);
    }

    void start_instance() {
        if (!core::SharedLibrary::open("libvulkan.so.1").load("vkGetInstanceProcAddr", find_)) {
            throw Refused("there is no Vulkan loader to make semaphores with",
                          "install libvulkan1");
        }
        auto application = tagged<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
        application.apiVersion = VK_API_VERSION_1_1;
        auto info = tagged<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
        info.pApplicationInfo = &application;
        const auto create = LIGHTWELL_VULKAN(vkCreateInstance);
        check(create(&info, nullptr, &instance_), "start");
    }

    [[nodiscard]] VkPhysicalDevice find_gpu(const gl::Uuid& gpu) const {
        std::vector<VkPhysicalDevice> devices(128);
        auto count = static_cast<std::uint32_t>(devices.size());
        check(LIGHTWELL_VULKAN(vkEnumeratePhysicalDevices)(instance_, &count, devices.data()),
              "list GPUs");
        devices.resize(count);
        const auto found = std::ranges::find_if(devices, [&](VkPhysicalDevice device) {
            auto identity = tagged<VkPhysicalDeviceIDProperties>(
                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
            VkPhysicalDeviceProperties2 properties{
                VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &identity, {}};
            LIGHTWELL_VULKAN(vkGetPhysicalDeviceProperties2)(device, &properties);
            return std::ranges::equal(identity.deviceUUID, gpu);
        });
        check(found != devices.end() ? VK_SUCCESS : VK_ERROR_INCOMPATIBLE_DRIVER, "find the GPU");
        return *found;
    }

    void start_device() {
        const float priority = 0;
        auto queue = tagged<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
        queue.queueCount = 1;
        queue.pQueuePriorities = &priority;
        const std::array extensions{VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME,
                                    VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME};
        auto info = tagged<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
        info.queueCreateInfoCount = 1;
        info.pQueueCreateInfos = &queue;
        info.enabledExtensionCount = extensions.size();
        info.ppEnabledExtensionNames = extensions.data();
        check(LIGHTWELL_VULKAN(vkCreateDevice)(gpu_, &info, nullptr, &device_), "open the GPU");
    }

    PFN_vkGetInstanceProcAddr find_ = nullptr;
    VkInstance instance_ = VK_NULL_HANDLE;
    VkPhysicalDevice gpu_ = VK_NULL_HANDLE;
    VkDevice device_ = VK_NULL_HANDLE;
    std::optional<Refused> refusal_;
};

#undef LIGHTWELL_VULKAN

const VulkanDevice& source_on(const gl::Uuid& gpu) {
    static std::mutex mutex;
    static auto* sources = new std::map<gl::Uuid, VulkanDevice>;
    const std::scoped_lock lock(mutex);
    return sources->try_emplace(gpu, gpu).first->second;
}

}  // namespace

std::array<FileDescriptor, 2> export_new_semaphore(const gl::Uuid& gpu) {
    return source_on(gpu).make_semaphore();
}

std::shared_ptr<Exportable> allocate_vulkan_memory(const gl::Uuid& gpu, std::int64_t bytes) {
    return source_on(gpu).allocate(bytes);
}

}  // namespace lightwell::share

#else

namespace lightwell::share {

std::array<FileDescriptor, 2> export_new_semaphore(const gl::Uuid& /*gpu*/) {
    throw Refused("this build of Lightwell has no Vulkan to make semaphores with",
                  "install libvulkan-dev and build it again");
}

std::shared_ptr<Exportable> allocate_vulkan_memory(const gl::Uuid& /*gpu*/,
                                                   std::int64_t /*bytes*/) {
    throw Refused("this build of Lightwell has no Vulkan to allocate memory with",
                  "install libvulkan-dev and build it again");
}

}  // namespace lightwell::share

#endif
