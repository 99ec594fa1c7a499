#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <lightwell/core/counters.hpp>
#include <lightwell/share/vulkan.hpp>

#include "core/queue.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "watchdog.hpp"

namespace lightwell::test {

using example::VulkanSide;
using Bytes = std::vector<std::uint8_t>;

[[nodiscard]] Bytes random_bytes(std::int64_t count, unsigned seed);
[[nodiscard]] int open_descriptors();

/// An allocation of the Vulkan program's, and what an importer must be told of it.
struct Offer {
    VulkanSide::Buffer buffer;
    std::int64_t start = 0;  ///< Of the shared bytes in the buffer.
    FileDescriptor descriptor;
    MemoryLayout layout;
};

/// Memory that both sides have.
struct BothSides {
    VulkanSide::Buffer buffer;
    std::int64_t start = 0;
    MutableArrayView bytes;
    std::shared_ptr<const void> owner;  ///< Lightwell's object.
};

/// One timeline, as each side has it. The CPU has no import.
struct BothTimelines {
    VkSemaphore vulkan = VK_NULL_HANDLE;
    std::optional<vulkan::TimelineSemaphore> ours;
};

/// Beside the GPU's Vulkan driver, or on the CPU beside lavapipe.
class VulkanFixture : public testing::Test {
public:
    Device device;
    /// Host memory that Vulkan has imported, and that must outlast it.
    std::vector<std::shared_ptr<const void>> lent;
    std::optional<VulkanSide> vk;
    std::optional<Watchdog> watchdog;

protected:
    void start(Device where, std::chrono::seconds limit = std::chrono::seconds(10));
    void TearDown() override;

    [[nodiscard]] bool on_cuda() const { return device.kind == DeviceKind::cuda; }
    [[nodiscard]] const core::Queue& queue() const { return own_->get(); }
    [[nodiscard]] Stream stream() const { return queue().stream(); }

    /// On the CPU, it is a memfd whose pages Vulkan has imported.
    [[nodiscard]] Offer offer(std::int64_t size, bool dedicated = false, std::int64_t offset = 0);
    [[nodiscard]] ImportedMemory import(const Offer& offered) const;
    [[nodiscard]] BothSides imported(const Offer& offered) const;
    [[nodiscard]] BothSides exported(std::int64_t size);
    [[nodiscard]] BothTimelines timeline();

    // Each returns when the copy is done.
    void vulkan_writes(const BothSides& shared, const Bytes& bytes);
    [[nodiscard]] Bytes vulkan_reads(const BothSides& shared);
    void lightwell_writes(const BothSides& shared, const Bytes& bytes) const;
    [[nodiscard]] Bytes lightwell_reads(const BothSides& shared) const;

private:
    std::optional<core::OwnedQueue> own_;
};

class VulkanOnEachDevice : public VulkanFixture, public testing::WithParamInterface<Device> {
protected:
    void SetUp() override { start(GetParam()); }
};

class VulkanOnCuda : public VulkanFixture {
protected:
    void SetUp() override { start(Device::cuda()); }
};

}  // namespace lightwell::test
