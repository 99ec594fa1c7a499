#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <lightwell/share/descriptor.hpp>
#include <lightwell/share/opencl_array.hpp>
#include <lightwell/share/route.hpp>

// Buffers, textures, batches and rings take a `cl_command_queue` wherever they take a stream.
// This is the rest of what OpenCL programs need.

/// What `cl_device_id` points to.
struct _cl_device_id;  // NOLINT(bugprone-reserved-identifier)

namespace lightwell {

namespace share::opencl {
class BridgeState;
struct Import;
}  // namespace share::opencl

namespace opencl {

/// For `clCreateContext`: the device's platform and, where the device can share with this OpenGL
/// context, what the `registered` route needs. It ends in 0. The context must be current.
[[nodiscard]] std::vector<std::intptr_t> context_properties(const gl::Context& context,
                                                            _cl_device_id* device);

/// A copy of an OpenCL array in CUDA's memory or the host's, valid while a copy of this lives.
struct Fetched {
    lightwell::ArrayView view{};
    std::shared_ptr<const void> owner{};

    operator lightwell::ArrayView() const { return view; }
};

/// Brings OpenCL arrays to where figures and `Texture::write` can read them. It needs no OpenGL,
/// and reuses its memory, so keep one for as long as you plot. Any thread may use it.
class Bridge {
public:
    /// The routes are `imported`, a copy within an NVIDIA GPU, and `staged`, a copy to the host.
    explicit Bridge(const ShareOptions& options = {});

    /// Copies the bytes that the array spans, after the work queued so far and before work queued
    /// later. The copy is counted, in `copied_bytes` or `host_bytes`, and so is any wait.
    [[nodiscard]] Fetched fetch(const ArrayView& array) const;

    /// That of the latest `fetch`.
    [[nodiscard]] RouteReport route_report() const;

private:
    std::shared_ptr<share::opencl::BridgeState> state_;
};

/// A descriptor's memory as an OpenCL buffer. Copies name the same import, which lasts whatever
/// becomes of the exporter. Any thread may use it.
class ImportedBuffer {
public:
    /// Into the queue's context. It never copies, and never takes the descriptor. Throws as
    /// `check_layout` does, and `unavailable`, with the reason, for a kind that the device does
    /// not take.
    [[nodiscard]] static ImportedBuffer open(int descriptor, const MemoryLayout& layout,
                                             Stream stream);

    /// A `cl_mem` that has the object at the layout's offset.
    [[nodiscard]] _cl_mem* buffer() const;
    [[nodiscard]] const MemoryLayout& layout() const;

    /// A shadow's texels as (height, width, channels), with depth in front if that is over 1;
    /// anything else as bytes.
    [[nodiscard]] ArrayView array(Stream stream) const;

    /// Call it before work on the buffer, once the exporter has flushed: it puts later work on the
    /// queue after the fence. For a `sync_file` that is a counted wait.
    void acquire(Stream stream, const Fence& fence = {}) const;
    /// Call it after that work. It waits, counted, so that the exporter may go on at once.
    void release(Stream stream) const;

private:
    explicit ImportedBuffer(std::shared_ptr<share::opencl::Import> state)
        : state_(std::move(state)) {}
    [[nodiscard]] share::opencl::Import& state() const;

    std::shared_ptr<share::opencl::Import> state_;
};

}  // namespace opencl
}  // namespace lightwell
