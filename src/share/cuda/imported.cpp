// CUDA allocates, and OpenGL imports the memory through a file descriptor.

#include <algorithm>
#include <cstring>
#include <random>
#include <utility>

#include "core/counting.hpp"
#include "core/memory.hpp"
#include "gl/guards.hpp"
#include "share/back_ends.hpp"
#include "share/cuda/semaphores.hpp"
#include "share/export/exportable.hpp"
#include "share/route_choice.hpp"
#include "share/settings.hpp"

namespace lightwell::share {
namespace {

constexpr const char* remedy = "update the NVIDIA driver";

/// Bytes that CUDA wrote, to prove that OpenGL's buffer really is the same memory.
class Witness {
public:
    Witness(const BufferStorage& storage, const core::Queue& queue, std::byte* memory)
        : size_(std::min<std::int64_t>(storage.size(), sizeof value_)), copy_(storage.context()) {
        copy_.allocate(size_);
        const core::OwnedQueue own(queue);
        core::upload_table(own.get(), memory, &value_, size_);
        own.get().synchronize();
    }

    [[nodiscard]] bool is_seen_in(GLuint buffer) const {
        auto seen = ~value_;
        copy_buffer(copy_.name(), buffer, size_);
        const gl::Bound bound(GL_COPY_READ_BUFFER, copy_.name());
        core::count_host_wait();
        glGetBufferSubData(GL_COPY_READ_BUFFER, 0, size_, &seen);
        return std::memcmp(&seen, &value_, size_) == 0;
    }

private:
    std::uint32_t value_ = std::random_device()() | 1;
    std::int64_t size_;
    BufferStorage copy_;
};

class Imported final : public Attachment {
public:
    Imported(BufferStorage& storage, const core::Queue& queue, std::unique_ptr<Gate> gate)
        : storage_(storage),
          scratch_(storage.context()),
          memory_(allocate_cuda_pages(queue, storage.size())),
          in_gl_(storage.context(), gl::ObjectKind::memory),
          gate_(std::move(gate)) {
        scratch_.allocate(1);
        gate_->on_resume([this] { announce_writes(); });
        const Witness witness(storage, queue, memory_->data());
        FileDescriptor descriptor = memory_->descriptor(DescriptorKind::opaque);
        const gl::ErrorScope errors;
        // Without this, NVIDIA's driver now and then gives a small buffer other memory, silently.
        const GLint dedicated = GL_TRUE;
        glMemoryObjectParameterivEXT(in_gl_.name(), GL_DEDICATED_MEMORY_OBJECT_EXT, &dedicated);
        glImportMemoryFdEXT(in_gl_.name(), memory_->size(), GL_HANDLE_TYPE_OPAQUE_FD_EXT,
                            descriptor.get());
        if (errors.take() != GL_NO_ERROR) {
            throw Refused("OpenGL cannot import CUDA's memory", remedy);
        }
        descriptor.release();
        if (!storage.move_to_foreign_memory([&] {
                glBufferStorageMemEXT(GL_COPY_WRITE_BUFFER, storage.size(), in_gl_.name(), 0);
                return witness.is_seen_in(storage.name());
            })) {
            throw Refused("OpenGL cannot make a buffer of CUDA's memory", remedy);
        }
        storage.set_exportable(memory_);
    }

    Gate* gate() override { return gate_.get(); }

    Location enter_compute(const core::Queue& /*queue*/, const Request& request) override {
        is_written_ = is_written_ || request.access != Access::read;
        return {memory_->data()};
    }

    [[nodiscard]] std::shared_ptr<const void> memory_owner() const override { return memory_; }

private:
    /// After one glGetBufferSubData, NVIDIA's driver answers the next from a copy on the host until
    /// OpenGL itself writes the buffer. Semaphores, barriers, invalidation and empty writes all
    /// leave that copy alone, so this writes one byte onto itself.
    void announce_writes() {
        if (std::exchange(is_written_, false)) {
            glCopyNamedBufferSubData(storage_.name(), scratch_.name(), 0, 0, 1);
            glCopyNamedBufferSubData(scratch_.name(), storage_.name(), 0, 0, 1);
        }
    }

    const BufferStorage& storage_;
    BufferStorage scratch_;
    bool is_written_ = false;
    std::shared_ptr<Exportable> memory_;
    gl::Object in_gl_;
    std::unique_ptr<Gate> gate_;
};

}  // namespace

AttachmentPtr attach_imported(BufferStorage& storage, const core::Queue& queue, Ordering ordering) {
    require_same_gpu(storage.context(), queue);
    require_enabled(Capability::import);
    if (!epoxy_has_gl_extension("GL_EXT_memory_object_fd")) {
        throw Refused("OpenGL lacks GL_EXT_memory_object_fd", remedy);
    }
    return std::make_unique<Imported>(storage, queue,
                                      ordering == Ordering::semaphores
                                          ? make_semaphore_gate(storage, queue)
                                          : make_fence_gate(storage.context()));
}

}  // namespace lightwell::share
