#include "fixture.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <random>

#include "core/memory.hpp"
#include "share/memory/system.hpp"

namespace lightwell::test {

Bytes random_bytes(std::int64_t count, unsigned seed) {
    std::minstd_rand random(seed);
    Bytes bytes(count);
    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random() >> 8); });
    return bytes;
}

int open_descriptors() {
    return static_cast<int>(
        std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}));
}

void VulkanFixture::start(Device where, std::chrono::seconds limit) {
    device = where;
    if (on_cuda() && cuda_status().device_count == 0) {
        return skip_for_lack_of_gpu(cuda_status().reason);
    }
    try {
        vk.emplace(on_cuda() ? std::optional(vulkan::device_uuid(device)) : std::nullopt);
    } catch (const example::NoVulkan& missing) {
        if (on_cuda()) {
            return skip_for_lack_of_gpu(missing.what());
        }
        GTEST_SKIP() << missing.what();
    }
    own_.emplace(core::Queue::on(device));
    // The CPU may be shared with other tests, and there every wait has a limit of its own.
    watchdog.emplace(*vk, on_cuda() ? limit : std::chrono::minutes(4));
}

void VulkanFixture::TearDown() {
    if (watchdog) {
        EXPECT_FALSE(watchdog->has_fired()) << "it took too long, and the timelines were raised";
        if (HasFailure()) {
            watchdog->fire_now();
        }
        queue().synchronize();
        vk->finish();
        if (on_cuda()) {
            // What had to wait goes along with this, and not during the next test.
            core::Queue::on(device).synchronize();
            (void)vulkan::ExportedMemory::allocate(device, 1);
        }
    }
}

Offer VulkanFixture::offer(std::int64_t size, bool dedicated, std::int64_t offset) {
    if (on_cuda()) {
        // A dedicated buffer starts its allocation, and any other where its alignment allows.
        const std::int64_t start = dedicated ? offset : offset % 4096;
        const auto buffer = vk->exportable_buffer(start + size, dedicated, offset - start);
        return {buffer,
                start,
                FileDescriptor(vk->descriptor(buffer)),
                {.kind = DescriptorKind::opaque,
                 .allocation_size = buffer.allocation_size,
                 .offset = offset,
                 .size = size,
                 .device_uuid = vk->uuid(),
                 .dedicated = dedicated}};
    }
    const std::int64_t page = share::page_size();
    const std::int64_t total = (offset + size + page - 1) / page * page;
    FileDescriptor file(memfd_create("vulkan", MFD_CLOEXEC));
    const auto pages = std::make_shared<share::Pages>(total);
    EXPECT_TRUE(ftruncate(file.get(), total) == 0 && pages->show(file.get(), total));
    lent.push_back(pages);
    return {vk->import_host_pages(pages->data(), total),
            offset,
            std::move(file),
            {.allocation_size = total, .offset = offset, .size = size, .dedicated = dedicated}};
}

ImportedMemory VulkanFixture::import(const Offer& offered) const {
    return ImportedMemory::open(offered.descriptor.get(), offered.layout, stream());
}

BothSides VulkanFixture::imported(const Offer& offered) const {
    const auto memory = std::make_shared<ImportedMemory>(import(offered));
    return {offered.buffer, offered.start, memory->array(), memory};
}

BothSides VulkanFixture::exported(std::int64_t size) {
    const auto memory = std::make_shared<vulkan::ExportedMemory>(
        vulkan::ExportedMemory::allocate(device, size, stream()));
    const std::int64_t total = memory->layout().allocation_size;
    if (!on_cuda()) {
        lent.push_back(memory);
    }
    return {on_cuda() ? vk->import_descriptor(memory->descriptor().release(), total)
                      : vk->import_host_pages(memory->data(), total),
            0, memory->array(DType::uint8, {size}), memory};
}

BothTimelines VulkanFixture::timeline() {
    BothTimelines both{watchdog->timeline(), std::nullopt};
    if (on_cuda()) {
        both.ours = vulkan::TimelineSemaphore::open(
            FileDescriptor(vk->descriptor(both.vulkan)).get(), device);
    }
    return both;
}

void VulkanFixture::vulkan_writes(const BothSides& shared, const Bytes& bytes) {
    const auto source = vk->host_buffer(std::ssize(bytes));
    std::memcpy(source.mapped, bytes.data(), bytes.size());
    vk->submit({source, shared.buffer, std::ssize(bytes), 0, shared.start}, {}, {});
    vk->finish();
    vk->destroy(source);
}

Bytes VulkanFixture::vulkan_reads(const BothSides& shared) {
    Bytes bytes(shared.bytes.shape[0]);
    const auto target = vk->host_buffer(std::ssize(bytes));
    vk->submit({shared.buffer, target, std::ssize(bytes), shared.start, 0}, {}, {});
    vk->finish();
    std::memcpy(bytes.data(), target.mapped, bytes.size());
    vk->destroy(target);
    return bytes;
}

void VulkanFixture::lightwell_writes(const BothSides& shared, const Bytes& bytes) const {
    core::upload(queue(), shared.bytes.data, bytes.data(), std::ssize(bytes));
}

Bytes VulkanFixture::lightwell_reads(const BothSides& shared) const {
    Bytes bytes(shared.bytes.shape[0]);
    core::download(queue(), bytes.data(), shared.bytes.data, std::ssize(bytes));
    return bytes;
}

}  // namespace lightwell::test
