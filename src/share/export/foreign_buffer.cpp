#include "share/export/foreign_buffer.hpp"

#include "core/counting.hpp"
#include "gl/guards.hpp"
#include "share/export/platform.hpp"
#include "share/memory/exportable.hpp"
#include "share/route/buffer_storage.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/settings.hpp"

namespace lightwell::share {

ForeignBuffer::ForeignBuffer(gl::ContextState& context, int descriptor, const MemoryLayout& layout)
    : context_(context), buffer_(context, gl::ObjectKind::buffer) {
    if (layout.kind == DescriptorKind::memfd) {
        pin(descriptor, layout.offset + layout.size);
    } else {
        import(descriptor, layout);
    }
}

ForeignBuffer::~ForeignBuffer() {
    if (context_.is_current() && glIsBuffer(name()) == GL_TRUE) {
        core::count_host_wait();
        glFinish();
        if (pages_) {
            // A vertex array of the user's may keep the buffer alive, but not the pages.
            const gl::ErrorScope errors;
            const gl::Bound bound(GL_COPY_WRITE_BUFFER, name());
            const std::int64_t bytes = buffer_parameter(name(), GL_BUFFER_SIZE);
            glBufferData(GL_COPY_WRITE_BUFFER, 0, nullptr, GL_DYNAMIC_COPY);
            glBufferData(GL_COPY_WRITE_BUFFER, bytes, nullptr, GL_DYNAMIC_COPY);
        }
    }
}

void ForeignBuffer::pin(int descriptor, std::int64_t bytes) {
    constexpr const char* remedy = "import it into the host, and upload it";
    require_enabled(Capability::pinned_memory);
    if (!epoxy_has_gl_extension("GL_AMD_pinned_memory")) {
        throw Refused("this OpenGL cannot use a memfd in place (GL_AMD_pinned_memory)", remedy);
    }
    if (!pages_.emplace(bytes).show(descriptor, bytes)) {
        fail_system("map the descriptor");
    }
    const gl::ErrorScope errors;
    glBindBuffer(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, name());
    glBufferData(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, bytes, pages_->data(), GL_DYNAMIC_COPY);
    glBindBuffer(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, 0);
    if (errors.take() != GL_NO_ERROR) {
        throw Refused("OpenGL did not pin the memfd", remedy);
    }
}

void ForeignBuffer::import(int descriptor, const MemoryLayout& layout) {
    const bool is_opaque = layout.kind == DescriptorKind::opaque;
    // What Mesa's hardware drivers call an opaque descriptor is a dma-buf.
    if (platform_of(context_) != (is_opaque ? Platform::nvidia : Platform::mesa_hardware)) {
        throw Refused(is_opaque ? "only NVIDIA's OpenGL takes an opaque descriptor"
                                : "only Mesa's hardware drivers make a buffer of a dma-buf",
                      is_opaque ? "use a context on the GPU, or import it into CUDA"
                                : "export another kind of descriptor");
    }
    if (layout.device_uuid && layout.device_uuid != context_.facts().uuid) {
        throw Refused("the memory is on another GPU than OpenGL", "use a context on that GPU");
    }
    constexpr const char* remedy = "update the driver";
    require_enabled(Capability::import);
    if (!epoxy_has_gl_extension("GL_EXT_memory_object_fd")) {
        throw Refused("OpenGL lacks GL_EXT_memory_object_fd", remedy);
    }
    FileDescriptor copy = duplicate(descriptor);
    memory_ = gl::Object(context_, gl::ObjectKind::memory);
    const gl::ErrorScope errors;
    // Without this, NVIDIA's driver now and then gives a small buffer other memory, silently.
    const GLint dedicated = is_opaque ? GL_TRUE : GL_FALSE;
    glMemoryObjectParameterivEXT(memory_.name(), GL_DEDICATED_MEMORY_OBJECT_EXT, &dedicated);
    glImportMemoryFdEXT(memory_.name(), layout.allocation_size, GL_HANDLE_TYPE_OPAQUE_FD_EXT,
                        copy.get());
    if (errors.take() != GL_NO_ERROR) {
        throw Refused("OpenGL cannot import the descriptor", remedy);
    }
    copy.release();
    const gl::Bound bound(GL_COPY_WRITE_BUFFER, name());
    glBufferStorageMemEXT(GL_COPY_WRITE_BUFFER, layout.offset + layout.size, memory_.name(), 0);
    if (errors.take() != GL_NO_ERROR) {
        throw Refused("OpenGL cannot make a buffer of the descriptor's memory", remedy);
    }
}

}  // namespace lightwell::share
