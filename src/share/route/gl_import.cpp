#include "share/route/gl_import.hpp"

#include <algorithm>
#include <cstring>
#include <random>
#include <utility>

#include "core/counting.hpp"
#include "gl/guards.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/semaphores.hpp"
#include "share/route/settings.hpp"

namespace lightwell::share {
namespace {

constexpr const char* import_remedy = "update the GPU's driver";

bool is_seen(const Witness& witness, GLuint buffer, const BufferStorage& relay) {
    auto seen = ~witness.value;
    copy_buffer(relay.name(), buffer, witness.size);
    core::count_host_wait();
    read_buffer(&seen, relay.name(), witness.size);
    return std::memcmp(&seen, &witness.value, witness.size) == 0;
}

}  // namespace

Witness::Witness(const BufferStorage& storage)
    : value(std::random_device()() | 1),
      size(std::min<std::int64_t>(storage.size(), sizeof value)) {}

void require_gl_import(const BufferStorage& storage) {
    require_enabled(Capability::import);
    if (!epoxy_has_gl_extension("GL_EXT_memory_object_fd")) {
        throw Refused("OpenGL lacks GL_EXT_memory_object_fd", import_remedy);
    }
    const std::shared_ptr<Exportable> present = storage.exportable();
    if (storage.is_foreign() && (present == nullptr || present->kind() != DescriptorKind::opaque)) {
        throw Refused("the buffer has memory that only its first device can address",
                      "call refresh() to move it");
    }
}

GlImport::GlImport(BufferStorage& storage, const core::Queue& queue, Ordering ordering)
    : storage_(storage),
      scratch_(storage.context()),
      gate_(ordering == Ordering::semaphores ? make_semaphore_gate(storage, queue)
                                             : make_fence_gate(storage.context())) {
    scratch_.allocate(1);
    gate_->on_resume([this] { announce_writes(); });
}

/// After one glGetBufferSubData, NVIDIA's driver answers the next from a copy on the host until
/// OpenGL itself writes the buffer. Semaphores, barriers, invalidation and empty writes all leave
/// that copy alone, so this writes one byte onto itself.
void GlImport::announce_writes() {
    if (std::exchange(is_written_, false) && glIsBuffer(storage_.name()) == GL_TRUE) {
        copy_buffer(scratch_.name(), storage_.name(), 1);
        copy_buffer(storage_.name(), scratch_.name(), 1);
    }
}

void GlImport::move_to(Exportable& memory, const Witness& witness) {
    // Not the scratch buffer, which reading would move to the host.
    BufferStorage relay(storage_.context());
    relay.allocate(witness.size);
    in_gl_ = gl::Object(storage_.context(), gl::ObjectKind::memory);
    FileDescriptor descriptor = memory.descriptor(DescriptorKind::opaque);
    const gl::ErrorScope errors;
    // Without this, NVIDIA's driver now and then gives a small buffer other memory, silently.
    const GLint dedicated = GL_TRUE;
    glMemoryObjectParameterivEXT(in_gl_.name(), GL_DEDICATED_MEMORY_OBJECT_EXT, &dedicated);
    glImportMemoryFdEXT(in_gl_.name(), memory.size(), GL_HANDLE_TYPE_OPAQUE_FD_EXT,
                        descriptor.get());
    if (errors.take() != GL_NO_ERROR) {
        throw Refused("OpenGL cannot import the memory", import_remedy);
    }
    descriptor.release();
    if (!storage_.move_to_foreign_memory([&] {
            glBufferStorageMemEXT(GL_COPY_WRITE_BUFFER, storage_.size(), in_gl_.name(), 0);
            return is_seen(witness, storage_.name(), relay);
        })) {
        throw Refused("OpenGL cannot make a buffer of the imported memory", import_remedy);
    }
}

}  // namespace lightwell::share
