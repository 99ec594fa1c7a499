// The route that always works: a second copy of the buffer, and counted transfers.

#include "core/counting.hpp"
#include "core/event.hpp"
#include "core/memory.hpp"
#include "gl/features.hpp"
#include "gl/guards.hpp"
#include "share/route/back_ends.hpp"

namespace lightwell::share {
namespace {

bool faces_the_host(const BufferStorage& storage) {
    const GLbitfield flags = storage_flags(storage.name());
    // OpenGL ES reads a buffer only by mapping it, which the user may be doing.
    const bool is_readable = !gl::is_es() || flags == ~GLbitfield{0} ||
                             (flags & (GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT)) == GL_MAP_READ_BIT;
    return !storage.is_foreign() && (flags & GL_DYNAMIC_STORAGE_BIT) != 0 && is_readable;
}

class Staged final : public Attachment {
public:
    Staged(const BufferStorage& storage, const core::Queue& queue)
        : storage_(storage),
          copy_(std::make_shared<core::Memory>(queue, storage.size())),
          bounce_(core::Queue{}, queue.is_cuda() ? storage.size() : 0),
          relay_(storage.context()) {
        if (!faces_the_host(storage)) {
            relay_.allocate(storage.size());
        }
    }

    Location enter_compute(const core::Queue& queue, const Request& request) override {
        last_use_.order_before(queue);
        if (request.access != Access::overwrite) {
            if (relay_.name() != 0) {
                copy_buffer(relay_.name(), storage_.name(), request.bytes);
            }
            read_buffer(host_bytes(), host_facing_buffer(), request.bytes);
            core::count_host_wait();
            if (queue.is_cuda()) {
                core::upload(queue, copy_->data(), host_bytes(), request.bytes);
            } else {
                core::count_host_bytes(request.bytes);
            }
        }
        return {copy_->data()};
    }

    void leave_compute(const core::Queue& queue, const Request& request) override {
        if (request.access == Access::read) {
            last_use_.record(queue);
        } else if (queue.is_cuda()) {
            core::download(queue, host_bytes(), copy_->data(), request.bytes);
        } else {
            core::count_host_bytes(request.bytes);
        }
    }

    void enter_gl(const Request& request) override {
        if (request.access != Access::read) {
            storage_.require_same_size();
            const gl::ErrorScope errors;
            const gl::Bound bound(GL_COPY_WRITE_BUFFER, host_facing_buffer());
            glBufferSubData(GL_COPY_WRITE_BUFFER, 0, request.bytes, host_bytes());
            if (relay_.name() != 0) {
                copy_buffer(storage_.name(), relay_.name(), request.bytes);
            }
            errors.check("write a buffer");
        }
    }

    [[nodiscard]] std::shared_ptr<const void> memory_owner() const override { return copy_; }

private:
    [[nodiscard]] std::byte* host_bytes() const {
        return bounce_.size() > 0 ? bounce_.data() : copy_->data();
    }

    [[nodiscard]] GLuint host_facing_buffer() const {
        return relay_.name() != 0 ? relay_.name() : storage_.name();
    }

    const BufferStorage& storage_;
    std::shared_ptr<core::Memory> copy_;
    core::Memory bounce_;
    /// Stands between the host and a buffer that the host cannot read and write.
    BufferStorage relay_;
    core::Event last_use_;
};

}  // namespace

AttachmentPtr attach_staged(const BufferStorage& storage, const core::Queue& queue) {
    return std::make_unique<Staged>(storage, queue);
}

}  // namespace lightwell::share
