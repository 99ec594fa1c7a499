#include "core/counting.hpp"
#include "core/errors.hpp"
#include "gl/guards.hpp"
#include "share/route/back_ends.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/settings.hpp"

namespace lightwell::share {
namespace {

constexpr GLbitfield read_and_write = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;

class HostMapped final : public Attachment {
public:
    explicit HostMapped(const BufferStorage& storage) : storage_(storage) {}

    void leave_gl(const core::Queue& /*queue*/, const Request& request) override {
        // Never invalidated: the driver would swap the storage under a CUDA registration.
        const GLbitfield flags = request.access == Access::read    ? GL_MAP_READ_BIT
                                 : request.access == Access::write ? read_and_write
                                                                   : GL_MAP_WRITE_BIT;
        const gl::ErrorScope errors;
        const gl::Bound bound(GL_COPY_WRITE_BUFFER, storage_.name());
        core::count_host_wait();
        data_ = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, request.bytes, flags);
        if (data_ == nullptr) {
            errors.check("map a buffer");
            core::fail(ErrorKind::graphics, "OpenGL did not map buffer {}", storage_.name());
        }
    }

    Location enter_compute(const core::Queue& /*queue*/, const Request& /*request*/) override {
        return {static_cast<std::byte*>(data_)};
    }

    void enter_gl(const Request& /*request*/) override {
        const gl::ErrorScope errors;
        const gl::Bound bound(GL_COPY_WRITE_BUFFER, storage_.name());
        if (glUnmapBuffer(GL_COPY_WRITE_BUFFER) == GL_FALSE) {
            storage_.require_same_size();
            core::fail(ErrorKind::graphics,
                       "buffer {} lost its contents, or got new storage, while it was mapped",
                       storage_.name());
        }
    }

private:
    const BufferStorage& storage_;
    void* data_ = nullptr;
};

}  // namespace

AttachmentPtr attach_host_mapped(const BufferStorage& storage) {
    require_enabled(Capability::host_mapping);
    if (storage.is_foreign()) {
        throw Refused("the buffer's memory is no longer OpenGL's",
                      "map it with the stream that it met first");
    }
    if ((storage_flags(storage.name()) & read_and_write) != read_and_write) {
        throw Refused("the buffer's storage cannot be mapped",
                      "give glBufferStorage GL_MAP_READ_BIT and GL_MAP_WRITE_BIT");
    }
    return std::make_unique<HostMapped>(storage);
}

}  // namespace lightwell::share
