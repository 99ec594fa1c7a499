#pragma once

#include <epoxy/gl.h>

#include <chrono>
#include <deque>
#include <span>
#include <utility>

#include <lightwell/share/descriptor.hpp>

#include "gl/object.hpp"

/// Ordering OpenGL against another process. The context must be current for all but destructors.
namespace lightwell::share {

/// A point in OpenGL's work.
class GlFence {
public:
    /// Marks the work so far, and flushes it.
    explicit GlFence(const gl::ContextState& context);
    ~GlFence();
    GlFence(const GlFence&) = delete;
    GlFence& operator=(const GlFence&) = delete;

    /// Whether the work is done, after waiting at most `timeout`.
    [[nodiscard]] bool has_passed(std::chrono::nanoseconds timeout = {}) const;
    /// Counted, unless it has passed already.
    void wait() const;

private:
    const gl::ContextState& context_;
    GLsync sync_;
};

/// Opaque semaphores for one use each, kept until OpenGL has got past that use.
class GlSemaphores {
public:
    explicit GlSemaphores(gl::ContextState& context) : context_(context) {}
    ~GlSemaphores();
    GlSemaphores(const GlSemaphores&) = delete;
    GlSemaphores& operator=(const GlSemaphores&) = delete;

    /// A new one, signalled after the work so far on the buffers. Throws `Refused`.
    [[nodiscard]] FileDescriptor signal(std::span<const GLuint> buffers);
    /// Throws `Refused`.
    void wait(int descriptor, GLuint buffer);

private:
    [[nodiscard]] gl::Object import(FileDescriptor descriptor);

    gl::ContextState& context_;
    std::deque<std::pair<gl::Object, GlFence>> in_use_;
};

/// Waits, counted, until a sync_file is signalled.
void wait_for_sync_file(int descriptor);

/// Once NVIDIA's driver has had a buffer on the host, for `glGetBufferSubData` or for a texture
/// that has not been drawn with, it reads that copy until the GPU writes the buffer for OpenGL. So
/// this writes one byte over itself.
class ReadCache {
public:
    explicit ReadCache(gl::ContextState& context);
    void forget(GLuint buffer, std::int64_t offset) const;

private:
    gl::Object scratch_;
};

}  // namespace lightwell::share
