// A round trip with Vulkan, beside the same work written with CUDA's own external-memory calls.

#include <lightwell/core/counters.hpp>
#include <lightwell/core/error.hpp>
#include <lightwell/share/vulkan.hpp>

#include "groups.hpp"
#include "kernels.hpp"
#include "timing.hpp"

#if __has_include("vulkan_side.hpp")
#include "vulkan_side.hpp"

namespace bench {
namespace {

namespace lw = lightwell;
using example::VulkanSide;

constexpr std::int64_t frame_bytes = std::int64_t{640} * 480 * 4;
/// Almost no work, but enough that the GPU must switch to each side.
constexpr std::int64_t touched = 256;

/// What Vulkan exports for one way of doing it, and the value that its timeline has been given.
struct Exports {
    explicit Exports(VulkanSide& vulkan)
        : buffer(vulkan.exportable_buffer(frame_bytes)), timeline(vulkan.semaphore()) {}

    VulkanSide::Buffer buffer;
    VkSemaphore timeline;
    std::uint64_t value = 0;
};

class ByHand {
public:
    ByHand(const VulkanSide& vulkan, const Exports& exports) {
        cudaExternalMemoryHandleDesc memory{};  // NOLINT(*-invalid-enum-default-*)
        memory.type = cudaExternalMemoryHandleTypeOpaqueFd;
        memory.handle.fd = vulkan.descriptor(exports.buffer);
        memory.size = exports.buffer.allocation_size;
        check(cudaImportExternalMemory(&memory_, &memory));
        cudaExternalMemoryBufferDesc range{};
        range.size = frame_bytes;
        check(cudaExternalMemoryGetMappedBuffer(&data_, memory_, &range));
        cudaExternalSemaphoreHandleDesc semaphore{};  // NOLINT(*-invalid-enum-default-*)
        semaphore.type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd;
        semaphore.handle.fd = vulkan.descriptor(exports.timeline);
        check(cudaImportExternalSemaphore(&semaphore_, &semaphore));
    }

    ~ByHand() {
        (void)cudaFree(data_);
        (void)cudaDestroyExternalMemory(memory_);
        (void)cudaDestroyExternalSemaphore(semaphore_);
    }

    ByHand(const ByHand&) = delete;
    ByHand& operator=(const ByHand&) = delete;

    void write_after(std::uint64_t value) const {
        cudaExternalSemaphoreWaitParams wait{};
        wait.params.fence.value = value;
        check(cudaWaitExternalSemaphoresAsync(&semaphore_, &wait, 1));
        check(cudaMemsetAsync(data_, 1, touched));
        cudaExternalSemaphoreSignalParams signal{};
        signal.params.fence.value = value + 1;
        check(cudaSignalExternalSemaphoresAsync(&semaphore_, &signal, 1));
    }

private:
    cudaExternalMemory_t memory_ = nullptr;
    void* data_ = nullptr;
    cudaExternalSemaphore_t semaphore_ = nullptr;
};

class ByLightwell {
public:
    ByLightwell(const VulkanSide& vulkan, const Exports& exports)
        : memory_(
              lw::ImportedMemory::open(lw::FileDescriptor(vulkan.descriptor(exports.buffer)).get(),
                                       {.kind = lw::DescriptorKind::opaque,
                                        .allocation_size = exports.buffer.allocation_size,
                                        .size = frame_bytes},
                                       lw::Stream::cuda())),
          semaphore_(lw::vulkan::TimelineSemaphore::open(
              lw::FileDescriptor(vulkan.descriptor(exports.timeline)).get())) {}

    void write_after(std::uint64_t value) const {
        semaphore_.wait(value, lw::Stream::cuda());
        check(cudaMemsetAsync(memory_.data(), 1, touched));
        semaphore_.signal(value + 1, lw::Stream::cuda());
    }

private:
    lw::ImportedMemory memory_;
    lw::vulkan::TimelineSemaphore semaphore_;
};

}  // namespace

void vulkan(const Settings& /*settings*/, Report& report) try {
    VulkanSide side(lw::vulkan::device_uuid(lw::Device::cuda()));
    const VulkanSide::Buffer target = side.device_buffer(touched);
    Exports for_raw(side);
    Exports for_ours(side);
    const ByHand raw(side, for_raw);
    const ByLightwell ours(side, for_ours);

    const auto time = [&](const auto& cuda, Exports& exports) {
        const auto round_trip = [&] {
            cuda.write_after(exports.value);
            side.submit({exports.buffer, target, touched}, {exports.timeline, exports.value + 1},
                        {exports.timeline, exports.value + 2});
            exports.value += 2;
        };
        return time_per_frame(50, round_trip, [&] { side.finish(); });
    };
    // In turns, so that a drift of the GPU's clock falls on both.
    const lw::Counters before = lw::counters();
    std::array<double, 3> raw_times{};
    std::array<double, 3> our_times{};
    for (std::size_t turn = 0; turn < our_times.size(); ++turn) {
        raw_times[turn] = time(raw, for_raw);
        our_times[turn] = time(ours, for_ours);
    }
    if (lw::counters().host_waits != before.host_waits) {
        throw std::runtime_error("a round trip with Vulkan made the host wait");
    }
    check(cudaDeviceSynchronize());
    std::ranges::sort(raw_times);
    std::ranges::sort(our_times);
    report.rows.push_back({"Round trip with Vulkan, with no host wait",
                           our_times[1],
                           {{"CUDA's external memory and semaphore calls", raw_times[1]}},
                           {.most_ratio = 1.05}});
} catch (const example::NoVulkan& missing) {
    throw lw::Error(lw::ErrorKind::unavailable, missing.what());
}

}  // namespace bench

#else

void bench::vulkan(const Settings& /*settings*/, Report& /*report*/) {
    throw lightwell::Error(lightwell::ErrorKind::unavailable,
                           "this build has no Vulkan; install libvulkan-dev and build it again");
}

#endif
