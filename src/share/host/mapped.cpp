#include "core/counting.hpp"
#include "core/errors.hpp"
#include "gl/features.hpp"
#include "gl/guards.hpp"
#include "share/route/back_ends.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/rules.hpp"
#include "share/route/settings.hpp"

namespace lightwell::share {
namespace {

constexpr GLbitfield read_and_write = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;

/// The address of the user's persistent mapping, if that reads and writes the whole buffer.
void* users_address(const BufferStorage& storage) {
    const auto ask = [&](GLenum name) { return buffer_parameter(storage.name(), name); };
    void* address = nullptr;
    if ((ask(GL_BUFFER_ACCESS_FLAGS) & read_and_write) == read_and_write &&
        ask(GL_BUFFER_MAP_LENGTH) == storage.size()) {
        const gl::Bound bound(GL_COPY_READ_BUFFER, storage.name());
        glGetBufferPointerv(GL_COPY_READ_BUFFER, GL_BUFFER_MAP_POINTER, &address);
    }
    return address;
}

class HostMapped final : public Attachment {
public:
    explicit HostMapped(const BufferStorage& storage) : storage_(storage) {}

    void leave_gl(const core::Queue& /*queue*/, const Request& request) override {
        is_users_ = is_mapped_persistently(storage_.name());
        if (is_users_) {
            return join_users_mapping();
        }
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

    void enter_gl(const Request& request) override {
        if (is_users_) {
            return leave_users_mapping(request);
        }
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
    /// A buffer cannot be mapped twice.
    void join_users_mapping() {
        data_ = users_address(storage_);
        if (data_ == nullptr) {
            broken(Rule::mapped_by_gl, fmt::format("buffer {}", storage_.name()),
                   "in part, or not to read and write; refresh() finds a route that takes that");
        }
        gl::memory_barrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
        core::count_host_wait();
        glFinish();
    }

    void leave_users_mapping(const Request& request) const {
        if (users_address(storage_) != data_) {
            core::fail(ErrorKind::misuse,
                       "buffer {} lost its persistent mapping while the CPU was using that; unmap "
                       "it in Lightwell before you call glUnmapBuffer",
                       storage_.name());
        }
        if (request.access == Access::read) {
            return;
        }
        if ((buffer_parameter(storage_.name(), GL_BUFFER_ACCESS_FLAGS) &
             GL_MAP_FLUSH_EXPLICIT_BIT) != 0) {
            const gl::Bound bound(GL_COPY_WRITE_BUFFER, storage_.name());
            glFlushMappedBufferRange(GL_COPY_WRITE_BUFFER, 0, request.bytes);
        }
        gl::memory_barrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
    }

    const BufferStorage& storage_;
    bool is_users_ = false;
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
    if (is_mapped_persistently(storage.name()) && users_address(storage) == nullptr) {
        throw Refused("the buffer's persistent mapping does not read and write all of it",
                      "map it whole, with GL_MAP_READ_BIT and GL_MAP_WRITE_BIT");
    }
    return std::make_unique<HostMapped>(storage);
}

}  // namespace lightwell::share
