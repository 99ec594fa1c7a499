#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include <lightwell/core/array_view.hpp>
#include <lightwell/share/descriptor.hpp>
#include <lightwell/share/import.hpp>

// Sharing with a Vulkan program, through descriptors. It needs no OpenGL, and calls nothing of
// Vulkan's. `ImportedMemory` takes the memory that Vulkan exports; this is the rest.

namespace lightwell {

namespace share {
struct Allocation;
class Timeline;
}  // namespace share

namespace vulkan {

/// What `VkPhysicalDeviceIDProperties::deviceUUID` holds for a CUDA device. Throws `unavailable`
/// for one that is not there, and `invalid_argument` for another kind of device.
[[nodiscard]] DeviceUuid device_uuid(Device device);

/// The CUDA device with that UUID, if this process sees one. Loads the CUDA driver.
[[nodiscard]] std::optional<Device> find_device(std::span<const std::uint8_t, 16> uuid);

/// Memory of Lightwell's for Vulkan to import. Copies name the same memory, and any thread may use
/// it. The last copy goes as that of an `ImportedMemory` does.
class ExportedMemory {
public:
    /// At least `bytes`, with undefined contents. Its arrays are on `stream`, which by default is
    /// the device's default one. Throws `out_of_memory`, `too_large`, `unavailable`, and
    /// `invalid_argument` for a stream of another device.
    [[nodiscard]] static ExportedMemory allocate(Device device, std::int64_t bytes,
                                                 std::optional<Stream> stream = {});

    /// A new close-on-exec descriptor each time, which keeps the memory alive. On a GPU it is
    /// Vulkan's `OPAQUE_FD`, not dedicated. On the CPU it is a memfd, which Vulkan does not take:
    /// import `data()` as a host pointer, and keep this object for as long as Vulkan has that.
    [[nodiscard]] FileDescriptor descriptor() const;
    /// Vulkan must be given its `allocation_size`.
    [[nodiscard]] const MemoryLayout& layout() const;
    [[nodiscard]] void* data() const;
    [[nodiscard]] Device device() const;

    /// As `ImportedMemory::array`.
    [[nodiscard]] MutableArrayView array(DType dtype, const Dims& shape,
                                         std::int64_t offset = 0) const;

private:
    explicit ExportedMemory(std::shared_ptr<share::Allocation> state) : state_(std::move(state)) {}
    [[nodiscard]] const share::Allocation& state() const;

    std::shared_ptr<share::Allocation> state_;
};

/// One of Vulkan's timeline semaphores, for CUDA streams. Copies name the same import, and any
/// thread may use it. Its last copy goes as that of an `ImportedMemory` does, and the waits and
/// signals that are queued still happen.
class TimelineSemaphore {
public:
    /// From an `OPAQUE_FD`, which stays yours, into the current CUDA context if that is on `device`
    /// and else into the device's primary. Throws `unavailable` for a device that is not CUDA's,
    /// and `invalid_argument` for a descriptor that CUDA does not take. CUDA takes a binary
    /// semaphore's too, and cannot tell: what it then does is undefined.
    [[nodiscard]] static TimelineSemaphore open(int descriptor, Device device = Device::cuda());

    /// Holds the stream's later work until the semaphore has reached `value`. The calling thread
    /// does not wait, and the signal may be submitted later; if it never is, the stream never goes
    /// on. Throws `invalid_argument` for a stream that is not of the semaphore's context, and
    /// `misuse` for one that is being captured, as a graph would repeat the value.
    void wait(std::uint64_t value, Stream stream) const;

    /// Sets it to `value` after the stream's work so far. It throws as `wait` does, and
    /// `invalid_argument` for a value that is known not to be above the semaphore's by then.
    void signal(std::uint64_t value, Stream stream) const;

    [[nodiscard]] Device device() const;

private:
    explicit TimelineSemaphore(std::shared_ptr<share::Timeline> state) : state_(std::move(state)) {}
    [[nodiscard]] share::Timeline& state() const;

    std::shared_ptr<share::Timeline> state_;
};

}  // namespace vulkan
}  // namespace lightwell
