#pragma once

#include <cstdint>
#include <memory>

#include <lightwell/core/array_view.hpp>
#include <lightwell/gl/context.hpp>
#include <lightwell/share/descriptor.hpp>

// An import never copies, and never takes the descriptor: close yours when you like. It throws as
// `check_layout` does, and `unavailable`, with the reason, for a kind that it does not take.

namespace lightwell {

namespace share {
class MemoryImport;
class ObjectImport;
}  // namespace share

/// A descriptor's memory, as the CPU or CUDA addresses it. Copies name the same import, which
/// lasts whatever becomes of the exporter. Any thread may use it.
///
/// In CUDA the memory outlasts the work queued before its last copy goes. That is a counted wait
/// for the GPU; but while any `vulkan::TimelineSemaphore` has a wait or a signal queued, it returns
/// at once, and the memory is freed when none has.
class ImportedMemory {
public:
    /// Into the host for `Stream::cpu()`, else into the stream's CUDA context.
    [[nodiscard]] static ImportedMemory open(int descriptor, const MemoryLayout& layout,
                                             Stream stream = Stream::cpu());

    /// The object's first byte: the layout's offset is applied.
    [[nodiscard]] void* data() const;
    [[nodiscard]] const MemoryLayout& layout() const;
    [[nodiscard]] Device device() const;

    /// On the stream that it was opened with: a shadow's texels as (height, width, channels), with
    /// depth in front if that is over 1; anything else as bytes.
    [[nodiscard]] MutableArrayView array() const;
    /// The object from `offset` bytes on, as an array in C order on that stream. Throws
    /// `invalid_argument` unless it fits, and is aligned to its elements.
    [[nodiscard]] MutableArrayView array(DType dtype, const Dims& shape,
                                         std::int64_t offset = 0) const;

    /// Puts later work on the stream after the fence. For a `sync_file`, or for the CPU, that is a
    /// counted wait. So is one call in 32 with a semaphore, which frees those before it. A GPU's
    /// wait for a semaphore never ends if the exporter dies before its signal.
    void wait(const Fence& fence, Stream stream) const;

private:
    explicit ImportedMemory(std::shared_ptr<share::MemoryImport> state)
        : state_(std::move(state)) {}
    [[nodiscard]] share::MemoryImport& state() const;

    std::shared_ptr<share::MemoryImport> state_;
};

/// A descriptor's memory as an OpenGL object. Copies name the same import. Use it where its GL
/// context is current; it may be destroyed anywhere.
class ImportedObject {
public:
    [[nodiscard]] static ImportedObject open(const gl::Context& context, int descriptor,
                                             const MemoryLayout& layout);

    /// GL_TEXTURE_2D for an image in a dma-buf. Anything else is a buffer, GL_ARRAY_BUFFER, with
    /// the object at the layout's offset; a shadow's texels serve as a pixel buffer.
    [[nodiscard]] std::uint32_t gl_target() const;
    [[nodiscard]] std::uint32_t gl_name() const;
    [[nodiscard]] const MemoryLayout& layout() const;

    /// Call it after the other side has written: puts later OpenGL work after the fence, and makes
    /// OpenGL forget what it has read.
    void wait(const Fence& fence = {}) const;

private:
    explicit ImportedObject(std::shared_ptr<share::ObjectImport> state)
        : state_(std::move(state)) {}
    [[nodiscard]] share::ObjectImport& state() const;

    std::shared_ptr<share::ObjectImport> state_;
};

}  // namespace lightwell
