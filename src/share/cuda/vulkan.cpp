#include "share/cuda/vulkan.hpp"

#include "share/route_choice.hpp"

#if __has_include(<vulkan/vulkan_core.h>)

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "core/errors.hpp"
#include "core/shared_library.hpp"

namespace lightwell::share {
namespace {

constexpr auto handle_type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;

void check(VkResult result, const char* action) {
    if (result != VK_SUCCESS) {
        throw Refused(fmt::format("Vulkan cannot {} (error {})", action, static_cast<int>(result)),
                      "install NVIDIA's Vulkan driver, or name its nvidia_icd.json in "
                      "VK_DRIVER_FILES");
    }
}

template <class Struct>
Struct tagged(VkStructureType type) {
    Struct value{};
    value.sType = type;
    return value;
}

#define LIGHTWELL_VULKAN(name) reinterpret_cast<PFN_##name>(find_(instance_, #name))

/// A Vulkan device that only makes semaphores. It lasts as long as the process.
class SemaphoreSource {
public:
    explicit SemaphoreSource(const gl::Uuid& gpu) {
        try {
            start_instance();
            start_device(find_gpu(gpu));
        } catch (const Refused& refused) {
            refusal_ = refused;
        }
    }

    [[nodiscard]] std::array<FileDescriptor, 2> make() const {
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

private:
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

    void start_device(VkPhysicalDevice gpu) {
        const float priority = 0;
        auto queue = tagged<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
        queue.queueCount = 1;
        queue.pQueuePriorities = &priority;
        const char* extension = VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME;
        auto info = tagged<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
        info.queueCreateInfoCount = 1;
        info.pQueueCreateInfos = &queue;
        info.enabledExtensionCount = 1;
        info.ppEnabledExtensionNames = &extension;
        check(LIGHTWELL_VULKAN(vkCreateDevice)(gpu, &info, nullptr, &device_), "open the GPU");
    }

    PFN_vkGetInstanceProcAddr find_ = nullptr;
    VkInstance instance_ = VK_NULL_HANDLE;
    VkDevice device_ = VK_NULL_HANDLE;
    std::optional<Refused> refusal_;
};

#undef LIGHTWELL_VULKAN

}  // namespace

std::array<FileDescriptor, 2> export_new_semaphore(const gl::Uuid& gpu) {
    static std::mutex mutex;
    static auto* sources = new std::map<gl::Uuid, SemaphoreSource>;
    const std::scoped_lock lock(mutex);
    return sources->try_emplace(gpu, gpu).first->second.make();
}

}  // namespace lightwell::share

#else

std::array<lightwell::FileDescriptor, 2> lightwell::share::export_new_semaphore(
    const gl::Uuid& /*gpu*/) {
    throw Refused("this build of Lightwell has no Vulkan to make semaphores with",
                  "install libvulkan-dev and build it again");
}

#endif
