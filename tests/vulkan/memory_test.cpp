// Layout and lifetime, with the host waiting between the two sides.

#include <epoxy/gl.h>
#include <fcntl.h>

#include <cstring>

#include <fmt/core.h>

#include <lightwell/share/import.hpp>
#include <lightwell/view/figure.hpp>

#include "fixture.hpp"

namespace lightwell::test {
namespace {

constexpr std::int64_t frame_bytes = std::int64_t{640} * 480 * 4;
/// Below, at and between the multiples of 2 MiB that CUDA's own allocations have.
constexpr std::array<std::int64_t, 4> sizes{100, frame_bytes, 2 << 20, 5'000'004};

class VulkanMemory : public VulkanOnEachDevice {
protected:
    void expect_both_ways(const BothSides& shared) {
        const std::int64_t size = shared.bytes.shape[0];
        const Bytes there = random_bytes(size, 1);
        vulkan_writes(shared, there);
        EXPECT_TRUE(lightwell_reads(shared) == there) << "from Vulkan";
        const Bytes back = random_bytes(size, 2);
        lightwell_writes(shared, back);
        EXPECT_TRUE(vulkan_reads(shared) == back) << "to Vulkan";
    }
};
LIGHTWELL_ON_EACH_DEVICE(VulkanMemory);

TEST_P(VulkanMemory, ImportsAnySizeAtAnyOffset) {
    for (const std::int64_t size : sizes) {
        for (const bool dedicated : {false, true}) {
            for (const std::int64_t offset : {0, 65536 + 12}) {
                SCOPED_TRACE(fmt::format("{} bytes at {}, dedicated: {}", size, offset, dedicated));
                const Offer offered = offer(size, dedicated, offset);
                EXPECT_NO_THROW(expect_both_ways(imported(offered)));
                EXPECT_NE(fcntl(offered.descriptor.get(), F_GETFD), -1);
            }
        }
    }
}

TEST_P(VulkanMemory, ExportsAnySize) {
    for (const std::int64_t size : sizes) {
        SCOPED_TRACE(size);
        expect_both_ways(exported(size));
    }
}

TEST_P(VulkanMemory, AnExportIsDescribedForAnyImporter) {
    const Counters before = counters();
    const auto memory = vulkan::ExportedMemory::allocate(device, 5000);
    EXPECT_EQ((counters() - before).allocations, 1U);
    EXPECT_EQ(memory.device(), device);
    EXPECT_EQ(memory.layout().size, 5000);
    EXPECT_EQ(memory.layout().device_uuid, on_cuda() ? std::optional(vk->uuid()) : std::nullopt);
    const FileDescriptor descriptor = memory.descriptor();
    EXPECT_EQ(fcntl(descriptor.get(), F_GETFD), FD_CLOEXEC);

    const auto again = ImportedMemory::open(descriptor.get(), memory.layout(), stream());
    lightwell_writes({{}, 0, memory.array(DType::uint8, {5000}), nullptr}, random_bytes(5000, 3));
    EXPECT_EQ(lightwell_reads({{}, 0, again.array(), nullptr}), random_bytes(5000, 3));
}

TEST_P(VulkanMemory, AFigureRendersIntoIt) {
    const Array picture(DType::uint8, {480, 640, 4});
    Bytes pixels = random_bytes(frame_bytes, 4);
    for (std::size_t alpha = 3; alpha < pixels.size(); alpha += 4) {
        pixels[alpha] = 255;
    }
    std::memcpy(picture.data(), pixels.data(), pixels.size());
    Figure figure({.bare = true});
    figure.image(picture.to(device));
    for (const BothSides& shared : {imported(offer(frame_bytes, false, 4096)),
                                    imported(offer(frame_bytes, true)), exported(frame_bytes)}) {
        const Counters before = counters();
        figure.render({shared.bytes.data, DType::uint8, {480, 640, 4}, {}, stream()});
        EXPECT_EQ((counters() - before).host_bytes, 0U);
        queue().synchronize();
        EXPECT_TRUE(vulkan_reads(shared) == pixels);
    }
}

TEST_P(VulkanMemory, AnImportOutlivesItsDescriptorAndVulkansAllocation) {
    const BothSides shared = imported(offer(frame_bytes));
    vulkan_writes(shared, random_bytes(frame_bytes, 5));
    vk->destroy(shared.buffer);
    lent.clear();
    vulkan_writes(imported(offer(frame_bytes)), random_bytes(frame_bytes, 6));
    EXPECT_TRUE(lightwell_reads(shared) == random_bytes(frame_bytes, 5));
}

TEST_P(VulkanMemory, VulkansAllocationOutlivesAnImport) {
    BothSides shared = imported(offer(frame_bytes));
    lightwell_writes(shared, random_bytes(frame_bytes, 7));
    shared.owner.reset();
    EXPECT_TRUE(vulkan_reads(shared) == random_bytes(frame_bytes, 7));
}

TEST_P(VulkanMemory, CyclesLeaveNoDescriptorOpen) {
    const Offer offered = offer(frame_bytes);
    const auto cycle = [&] {
        (void)import(offered);
        (void)vulkan::ExportedMemory::allocate(device, 100).descriptor();
        MemoryLayout wrong = offered.layout;
        wrong.allocation_size += 64 << 20;
        EXPECT_THROW((void)ImportedMemory::open(offered.descriptor.get(), wrong, stream()), Error);
    };
    cycle();
    const int before = open_descriptors();
    for (int round = 0; round < 20; ++round) {
        cycle();
    }
    EXPECT_EQ(open_descriptors(), before);
}

TEST_P(VulkanMemory, AnArrayMustFitAndBeAligned) {
    const auto memory = import(offer(1000, false, 4));
    const MutableArrayView part = memory.array(DType::float32, {10, 20}, 200);
    EXPECT_EQ(part.data, static_cast<char*>(memory.data()) + 200);
    EXPECT_EQ(part.strides, Dims(80, 4));
    EXPECT_EQ(part.stream, stream());
    constexpr auto invalid = ErrorKind::invalid_argument;
    for (const std::int64_t offset : {std::int64_t{204}, std::int64_t{-4}, INT64_MAX}) {
        EXPECT_TRUE(fails_with(invalid, "does not fit in the memory's 1000 bytes", [&] {
            (void)memory.array(DType::float32, {10, 20}, offset);
        }));
    }
    // The layout's offset counts too.
    EXPECT_TRUE(
        fails_with(invalid, "multiple of 8", [&] { (void)memory.array(DType::float64, {2}); }));
    EXPECT_NO_THROW((void)memory.array(DType::float64, {2}, 4));
    EXPECT_TRUE(fails_with(invalid, "does not fit", [&] {
        (void)vulkan::ExportedMemory::allocate(device, 10).array(DType::uint8, {11});
    }));
}

TEST_P(VulkanMemory, AWrongSizeOrDescriptorIsRefused) {
    Offer offered = offer(frame_bytes);
    const auto is_refused = [&] {
        return fails_with(ErrorKind::invalid_argument, "descriptor",
                          [&] { (void)import(offered); });
    };
    for (const std::int64_t extra : {1 << 20, 64 << 20}) {
        offered.layout.allocation_size = offered.buffer.allocation_size + extra;
        EXPECT_TRUE(is_refused()) << extra << " bytes too many";
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "does not fit",
                               [&] { check_layout(offered.descriptor.get(), offered.layout); }));
    }
    offered.layout.allocation_size = offered.buffer.allocation_size;
    offered.descriptor = FileDescriptor(open("/dev/null", O_RDWR | O_CLOEXEC));
    EXPECT_TRUE(is_refused());
}

TEST_P(VulkanMemory, AnExportRefusesBadRequests) {
    const auto allocating = [](Device where, std::int64_t size, std::optional<Stream> on = {}) {
        return [=] { (void)vulkan::ExportedMemory::allocate(where, size, on); };
    };
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "not 0", allocating(device, 0)));
    EXPECT_TRUE(fails_with(ErrorKind::too_large, "bytes", allocating(device, INT64_MAX)));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "OpenCL", allocating(Device::opencl(), 8)));
    EXPECT_TRUE(fails_with(ErrorKind::unavailable, "CUDA", allocating(Device::cuda(99), 8)));
    if (on_cuda()) {
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "stream of cpu",
                               allocating(device, 8, Stream::cpu())));
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "stream of cuda:0",
                               allocating(Device::cpu(), 8, stream())));
    }
}

TEST_P(VulkanMemory, AUuidFindsItsDevice) {
    EXPECT_EQ(vulkan::find_device(vk->uuid()), on_cuda() ? std::optional(device) : std::nullopt);
    DeviceUuid other = vk->uuid();
    other.back() ^= 1U;
    EXPECT_EQ(vulkan::find_device(other), std::nullopt);
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "not cpu",
                           [] { (void)vulkan::device_uuid(Device::cpu()); }));
}

class Lavapipe : public VulkanFixture {
protected:
    void SetUp() override { start(Device::cpu()); }
};

// It can be mapped, but the data lies behind a header of the driver's own.
TEST_F(Lavapipe, ItsOpaqueDescriptorIsRefused) {
    const auto buffer = vk->exportable_buffer(4096);
    const FileDescriptor descriptor(vk->descriptor(buffer));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "NVIDIA", [&] {
        (void)ImportedMemory::open(
            descriptor.get(), {.kind = DescriptorKind::opaque, .allocation_size = 4096, .size = 8});
    }));
}

TEST_F(Lavapipe, TheCpuImportsNoSemaphore) {
    const Offer any = offer(8);
    EXPECT_TRUE(fails_with(ErrorKind::unavailable, "vkWaitSemaphores", [&] {
        (void)vulkan::TimelineSemaphore::open(any.descriptor.get(), device);
    }));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "not an open descriptor",
                           [] { (void)vulkan::TimelineSemaphore::open(-1); }));
}

TEST_F(VulkanOnCuda, VulkansImportOutlivesTheExport) {
    BothSides shared = exported(frame_bytes);
    lightwell_writes(shared, random_bytes(frame_bytes, 8));
    shared.owner.reset();
    lightwell_writes(exported(frame_bytes), random_bytes(frame_bytes, 9));
    EXPECT_TRUE(vulkan_reads(shared) == random_bytes(frame_bytes, 8));
}

TEST_F(VulkanOnCuda, MemoryOfAnotherGpuIsRefused) {
    Offer offered = offer(frame_bytes);
    offered.layout.device_uuid->back() ^= 1U;
    EXPECT_TRUE(fails_with(ErrorKind::unavailable, "a GPU that CUDA does not see",
                           [&] { (void)import(offered); }));
}

TEST_F(VulkanOnCuda, AWrongDedicatedFlagNeverGivesOtherMemory) {
    for (const bool dedicated : {false, true}) {
        Offer offered = offer(frame_bytes, dedicated);
        offered.layout.dedicated = !dedicated;
        try {
            const BothSides shared = imported(offered);
            vulkan_writes(shared, random_bytes(frame_bytes, 10));
            EXPECT_TRUE(lightwell_reads(shared) == random_bytes(frame_bytes, 10)) << dedicated;
        } catch (const Error& error) {
            EXPECT_NE(std::strstr(error.what(), "dedicated"), nullptr) << error.what();
        }
    }
}

TEST_F(VulkanOnCuda, OpenGlImportsAnySizeToo) {
    const auto context = gl::Context::headless(device);
    const gl::CurrentScope scope(context);
    for (const bool dedicated : {false, true}) {
        const Offer offered = offer(frame_bytes, dedicated);
        vulkan_writes(imported(offered), random_bytes(frame_bytes, 11));
        const auto object = ImportedObject::open(context, offered.descriptor.get(), offered.layout);
        object.wait();
        Bytes seen(frame_bytes);
        glGetNamedBufferSubData(object.gl_name(), 0, frame_bytes, seen.data());
        EXPECT_TRUE(seen == random_bytes(frame_bytes, 11)) << "dedicated: " << dedicated;
    }
}

}  // namespace
}  // namespace lightwell::test
