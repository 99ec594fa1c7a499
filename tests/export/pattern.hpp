#pragma once

#include <epoxy/gl.h>

#include <cstdint>
#include <vector>

#include <lightwell/share/import.hpp>

#include "core/memory.hpp"

/// What the tests and their peer process both know.
namespace lightwell::test {

using Bytes = std::vector<std::uint8_t>;

/// Bytes that depend on their position and the seed.
inline Bytes pattern(std::int64_t size, std::uint64_t seed) {
    Bytes bytes(size);
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        const std::uint64_t bits = (index + 1) * (2 * seed + 0x9E3779B97F4A7C15);
        bytes[index] = static_cast<std::uint8_t>(bits * 0xBF58476D1CE4E5B9 >> 56);
    }
    return bytes;
}

/// A ring's frames repeat after this many, which is no multiple of any ring's slots.
inline constexpr std::uint64_t ring_period = 17;

/// The peer answers frame `number` of an export with the pattern of this seed.
inline std::uint64_t answer_to(std::uint64_t number) {
    return number + 1000;
}

/// What goes with each frame of an export, beside the fence's descriptor.
struct Turn {
    std::uint64_t number = 0;
    FenceKind fence = FenceKind::none;
};

inline Bytes gl_get(GLuint buffer, std::int64_t size, std::int64_t offset = 0) {
    Bytes bytes(size);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glGetBufferSubData(GL_COPY_READ_BUFFER, offset, size, bytes.data());
    return bytes;
}

/// By a copy on the GPU, which any buffer takes.
inline void gl_put(GLuint buffer, const Bytes& bytes, std::int64_t offset = 0) {
    GLuint source = 0;
    glCreateBuffers(1, &source);
    glNamedBufferData(source, std::ssize(bytes), bytes.data(), GL_STREAM_COPY);
    glCopyNamedBufferSubData(source, buffer, 0, offset, std::ssize(bytes));
    glDeleteBuffers(1, &source);
}

inline Bytes get(const ImportedMemory& memory) {
    Bytes bytes(memory.layout().size);
    core::download(core::Queue::on(memory.device()), bytes.data(), memory.data(),
                   std::ssize(bytes));
    return bytes;
}

inline void put(const ImportedMemory& memory, const Bytes& bytes) {
    const core::Queue queue = core::Queue::on(memory.device());
    core::upload(queue, memory.data(), bytes.data(), std::ssize(bytes));
    queue.synchronize();
}

/// The stream on which memory of that kind is at home.
inline Stream stream_for(DescriptorKind kind) {
    return kind == DescriptorKind::opaque ? Stream::cuda() : Stream::cpu();
}

}  // namespace lightwell::test
