// A figure draws each frame into a Vulkan buffer, and Vulkan takes it from there. A renderer would
// copy it to an image; this one copies it to the host, and writes the last to vulkan.png.

#include <cmath>
#include <cstdio>

#include <lightwell/lightwell.hpp>

#include "vulkan_side.hpp"

namespace lw = lightwell;
using example::VulkanSide;

namespace {

constexpr int width = 640;
constexpr int height = 480;
constexpr std::int64_t bytes = std::int64_t{width} * height * 4;
constexpr std::uint64_t frames = 60;

/// Rings around the centre, which a frame shows a range of.
class Plot {
public:
    explicit Plot(lw::Device device) : image_(figure_.image(rings().to(device))) {}

    void draw(std::uint64_t frame, const lw::MutableArrayView& pixels) {
        image_.set_range(-1, static_cast<double>(frame) / frames);
        figure_.render(pixels);
    }

private:
    static lw::Array rings() {
        const lw::Array field(lw::DType::float32, {height, width});
        auto* value = static_cast<float*>(field.data());
        for (int y = -height / 2; y < height / 2; ++y) {
            for (int x = -width / 2; x < width / 2; ++x) {
                *value++ = static_cast<float>(std::cos(std::hypot(x, y) / 12));
            }
        }
        return field;
    }

    lw::Figure figure_{{.bare = true}};
    lw::Image image_;
};

/// Vulkan allocates, and one timeline orders the two sides on the GPU.
void run_on_gpu(lw::Device device, VulkanSide& vulkan, const VulkanSide::Buffer& screen) {
    const VulkanSide::Buffer shared = vulkan.exportable_buffer(bytes, true);
    VkSemaphore timeline = vulkan.semaphore();

    const lw::Stream stream = lw::Stream::cuda();
    const auto memory =
        lw::ImportedMemory::open(lw::FileDescriptor(vulkan.descriptor(shared)).get(),
                                 {.kind = lw::DescriptorKind::opaque,
                                  .allocation_size = shared.allocation_size,
                                  .size = bytes,
                                  .device_uuid = vulkan.uuid(),
                                  .dedicated = true},
                                 stream);
    const auto semaphore = lw::vulkan::TimelineSemaphore::open(
        lw::FileDescriptor(vulkan.descriptor(timeline)).get(), device);

    // The value is odd once a frame is drawn, and even once Vulkan has read it.
    Plot plot(device);
    for (std::uint64_t frame = 1; frame <= frames; ++frame) {
        semaphore.wait(2 * frame - 2, stream);
        plot.draw(frame, memory.array(lw::DType::uint8, {height, width, 4}));
        semaphore.signal(2 * frame - 1, stream);
        vulkan.submit({shared, screen, bytes}, {timeline, 2 * frame - 1}, {timeline, 2 * frame});
    }
    vulkan.finish();
}

/// Lightwell allocates. The CPU has drawn when the call returns, so it needs no semaphore.
void run_on_cpu(VulkanSide& vulkan, const VulkanSide::Buffer& screen) {
    const auto memory = lw::vulkan::ExportedMemory::allocate(lw::Device::cpu(), bytes);
    const auto shared = vulkan.import_host_pages(memory.data(), memory.layout().allocation_size);

    Plot plot(lw::Device::cpu());
    for (std::uint64_t frame = 1; frame <= frames; ++frame) {
        plot.draw(frame, memory.array(lw::DType::uint8, {height, width, 4}));
        vulkan.submit({shared, screen, bytes}, {}, {});
        vulkan.finish();
    }
    vulkan.destroy(shared);
}

}  // namespace

int main() try {
    const lw::Device device = lw::Device::best();
    const bool on_gpu = device.kind == lw::DeviceKind::cuda;
    VulkanSide vulkan(on_gpu ? std::optional(lw::vulkan::device_uuid(device)) : std::nullopt);
    const VulkanSide::Buffer screen = vulkan.host_buffer(bytes);
    if (on_gpu) {
        run_on_gpu(device, vulkan, screen);
    } else {
        run_on_cpu(vulkan, screen);
    }
    lw::write_png("vulkan.png", {screen.mapped, lw::DType::uint8, {height, width, 4}});
    std::printf("device: %s\nwrote: vulkan.png\n", lw::to_string(device).c_str());
} catch (const std::exception& error) {
    (void)std::fprintf(stderr, "example-vulkan: %s\n", error.what());
    return 1;
}
