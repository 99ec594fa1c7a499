#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <vector>

// What a Vulkan program does to share memory and semaphores. It uses nothing of Lightwell's. The
// tests and the benchmark take it as their Vulkan program too.

#define EXAMPLE_VULKAN_FUNCTIONS(X)        \
    X(vkAllocateCommandBuffers)            \
    X(vkAllocateMemory)                    \
    X(vkBeginCommandBuffer)                \
    X(vkBindBufferMemory)                  \
    X(vkCmdCopyBuffer)                     \
    X(vkCmdPipelineBarrier)                \
    X(vkCreateBuffer)                      \
    X(vkCreateCommandPool)                 \
    X(vkCreateDevice)                      \
    X(vkCreateSemaphore)                   \
    X(vkDestroyBuffer)                     \
    X(vkDestroyCommandPool)                \
    X(vkDestroyDevice)                     \
    X(vkDestroySemaphore)                  \
    X(vkDeviceWaitIdle)                    \
    X(vkEndCommandBuffer)                  \
    X(vkEnumeratePhysicalDevices)          \
    X(vkFreeMemory)                        \
    X(vkGetBufferMemoryRequirements)       \
    X(vkGetDeviceQueue)                    \
    X(vkGetMemoryFdKHR)                    \
    X(vkGetMemoryHostPointerPropertiesEXT) \
    X(vkGetPhysicalDeviceMemoryProperties) \
    X(vkGetPhysicalDeviceProperties2)      \
    X(vkGetSemaphoreCounterValue)          \
    X(vkGetSemaphoreFdKHR)                 \
    X(vkMapMemory)                         \
    X(vkQueueSubmit)                       \
    X(vkSignalSemaphore)                   \
    X(vkWaitSemaphores)

namespace example {

/// There is no Vulkan, or not on the device that was asked for.
class NoVulkan : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A Vulkan device with one queue. What it makes lasts as long as it does.
class VulkanSide {
public:
    using Uuid = std::array<std::uint8_t, 16>;

    struct Buffer {
        VkBuffer handle = VK_NULL_HANDLE;
        VkDeviceMemory memory = VK_NULL_HANDLE;
        std::int64_t allocation_size = 0;
        void* mapped = nullptr;  ///< Of a `host_buffer`.
        bool is_shared = false;
    };

    struct Copy {
        Buffer from;
        Buffer to;
        std::int64_t size = 0;
        std::int64_t from_offset = 0;
        std::int64_t to_offset = 0;
    };

    /// A timeline semaphore at a value; or with no semaphore, nothing.
    struct Point {
        VkSemaphore semaphore = VK_NULL_HANDLE;
        std::uint64_t value = 0;
    };

    /// The GPU with that UUID, or with none a device that runs on the CPU. Throws `NoVulkan`.
    explicit VulkanSide(const std::optional<Uuid>& gpu);
    ~VulkanSide();
    VulkanSide(const VulkanSide&) = delete;
    VulkanSide& operator=(const VulkanSide&) = delete;

    [[nodiscard]] const Uuid& uuid() const { return uuid_; }

    /// One that only Vulkan and the host use.
    [[nodiscard]] Buffer host_buffer(std::int64_t size);
    /// One that only Vulkan uses.
    [[nodiscard]] Buffer device_buffer(std::int64_t size);
    /// It starts `offset` bytes into its allocation.
    [[nodiscard]] Buffer exportable_buffer(std::int64_t size, bool dedicated = false,
                                           std::int64_t offset = 0);
    /// Takes the descriptor.
    [[nodiscard]] Buffer import_descriptor(int descriptor, std::int64_t allocation_size);
    /// Whole pages, which must outlive the buffer.
    [[nodiscard]] Buffer import_host_pages(void* pages, std::int64_t allocation_size);
    /// Frees it now. No work may be using it.
    void destroy(const Buffer& buffer);

    /// It starts at 0, and on a GPU it can be exported.
    [[nodiscard]] VkSemaphore semaphore(VkSemaphoreType type = VK_SEMAPHORE_TYPE_TIMELINE);

    /// Each is new, and yours to close.
    [[nodiscard]] int descriptor(const Buffer& buffer) const;
    [[nodiscard]] int descriptor(VkSemaphore semaphore) const;

    /// Queues the copy between the wait and the signal. The host waits only if 64 are unfinished.
    void submit(const Copy& copy, Point wait, Point signal);
    /// The host waits for all that was submitted.
    void finish() const;

    // The host's use of a timeline. A wait throws after 10 seconds.
    void wait(Point point) const;
    void signal(Point point) const;
    [[nodiscard]] std::uint64_t value(VkSemaphore semaphore) const;

private:
    struct Wanted;

    /// Delegated to, so that the destructor runs when a later step throws.
    VulkanSide() = default;
    void load_functions();
    void choose(const std::optional<Uuid>& gpu);
    void start_device();
    [[nodiscard]] VkSemaphore new_semaphore(VkSemaphoreType type, bool is_exported);
    [[nodiscard]] Buffer new_buffer(const Wanted& wanted);
    void hand_over(VkCommandBuffer commands, const Copy& copy, bool is_release) const;

#define EXAMPLE_DECLARE(name) PFN_##name name = nullptr;  // NOLINT(bugprone-macro-*)
    EXAMPLE_VULKAN_FUNCTIONS(EXAMPLE_DECLARE)
#undef EXAMPLE_DECLARE

    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    Uuid uuid_{};
    bool is_gpu_ = false;
    VkDevice device_ = VK_NULL_HANDLE;
    VkQueue queue_ = VK_NULL_HANDLE;
    VkCommandPool pool_ = VK_NULL_HANDLE;
    std::array<VkCommandBuffer, 64> commands_{};
    /// The last submission, which says when a command buffer is free again.
    Point submitted_;
    std::vector<Buffer> buffers_;
    std::vector<VkSemaphore> semaphores_;
};

}  // namespace example
