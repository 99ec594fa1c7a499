#include "share/export/gl_sync.hpp"

#include <poll.h>

#include "core/counting.hpp"
#include "gl/guards.hpp"
#include "share/export/platform.hpp"
#include "share/memory/exportable.hpp"
#include "share/memory/system.hpp"
#include "share/memory/vulkan.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/settings.hpp"

namespace lightwell::share {

GlFence::GlFence(const gl::ContextState& context)
    : context_(context), sync_(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)) {
    glFlush();
}

GlFence::~GlFence() {
    if (context_.is_current()) {
        glDeleteSync(sync_);
    }
}

bool GlFence::has_passed(std::chrono::nanoseconds timeout) const {
    const GLenum status = glClientWaitSync(sync_, 0, timeout.count());
    if (status == GL_WAIT_FAILED) {
        core::fail(ErrorKind::graphics, "cannot wait for OpenGL's work");
    }
    return status != GL_TIMEOUT_EXPIRED;
}

void GlFence::wait() const {
    if (!has_passed()) {
        core::count_host_wait();
        while (!has_passed(std::chrono::seconds(1))) {
        }
    }
}

GlSemaphores::~GlSemaphores() {
    if (!in_use_.empty() && context_.is_current()) {
        core::count_host_wait();
        glFinish();
    }
}

gl::Object GlSemaphores::import(FileDescriptor descriptor) {
    constexpr const char* remedy = "flush without asking for a fence";
    while (!in_use_.empty() && in_use_.front().second.has_passed()) {
        in_use_.pop_front();
    }
    if (!epoxy_has_gl_extension("GL_EXT_semaphore_fd")) {
        throw Refused("OpenGL lacks GL_EXT_semaphore_fd", remedy);
    }
    gl::Object semaphore(context_, gl::ObjectKind::semaphore);
    const gl::ErrorScope errors;
    glImportSemaphoreFdEXT(semaphore.name(), GL_HANDLE_TYPE_OPAQUE_FD_EXT, descriptor.get());
    if (errors.take() != GL_NO_ERROR) {
        throw Refused("OpenGL cannot import the semaphore", remedy);
    }
    descriptor.release();
    return semaphore;
}

FileDescriptor GlSemaphores::signal(std::span<const GLuint> buffers) {
    require_enabled(Capability::semaphores);
    auto [ours, theirs] = export_new_semaphore(context_.facts().uuid.value_or(gl::Uuid{}));
    gl::Object semaphore = import(std::move(ours));
    glSignalSemaphoreEXT(semaphore.name(), static_cast<GLuint>(buffers.size()), buffers.data(), 0,
                         nullptr, nullptr);
    in_use_.emplace_back(std::move(semaphore), context_);
    return duplicate(theirs.get());
}

void GlSemaphores::wait(int descriptor, GLuint buffer) {
    gl::Object semaphore = import(duplicate(descriptor));
    glWaitSemaphoreEXT(semaphore.name(), buffer != 0 ? 1 : 0, &buffer, 0, nullptr, nullptr);
    in_use_.emplace_back(std::move(semaphore), context_);
}

void wait_for_sync_file(int descriptor) {
    core::count_host_wait();
    pollfd wanted{descriptor, POLLIN, 0};
    while (descriptor >= 0 && poll(&wanted, 1, -1) < 0) {
        if (errno != EINTR) {
            fail_system("wait for the fence");
        }
    }
    if ((wanted.revents & POLLIN) == 0) {
        core::fail(ErrorKind::invalid_argument, "descriptor {} is not a fence", descriptor);
    }
}

ReadCache::ReadCache(gl::ContextState& context) {
    if (platform_of(context) == Platform::nvidia) {
        scratch_ = gl::Object(context, gl::ObjectKind::buffer);
        const gl::Bound bound(GL_COPY_WRITE_BUFFER, scratch_.name());
        glBufferData(GL_COPY_WRITE_BUFFER, 4, nullptr, GL_DYNAMIC_COPY);
    }
}

void ReadCache::forget(GLuint buffer, std::int64_t offset) const {
    if (scratch_) {
        const gl::Bound from(GL_COPY_READ_BUFFER, buffer);
        const gl::Bound to(GL_COPY_WRITE_BUFFER, scratch_.name());
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, offset, 0, 1);
        glCopyBufferSubData(GL_COPY_WRITE_BUFFER, GL_COPY_READ_BUFFER, 0, offset, 1);
    }
}

}  // namespace lightwell::share
