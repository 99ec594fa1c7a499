#include "share/object/buffer_object.hpp"

#include <utility>

#include "core/errors.hpp"

namespace lightwell::share {

BufferObject::BufferObject(BufferStorage storage, const ShareOptions& options, BufferRole role)
    : SharedObject(storage.context(), options), storage_(std::move(storage)), role_(role) {}

std::string BufferObject::label() const {
    return fmt::format("buffer {}", storage_.name());
}

Request BufferObject::request(Access access) {
    settle();
    return {.access = access, .bytes = size()};
}

void BufferObject::resize(std::int64_t bytes) {
    check_buffer_size(bytes);
    enter_unmapped(Rule::resize_while_mapped);
    if (!exists_in_gl()) {
        broken(Rule::object_deleted, label());
    }
    detach();
    storage_.allocate(bytes);
}

std::shared_ptr<Exportable> BufferObject::make_exportable(const core::Queue& queue) {
    enter_unmapped(Rule::gl_use_while_mapped);
    if (storage_.is_adopted() || role_ == BufferRole::ring_slot) {
        return nullptr;
    }
    settle();
    if (!storage_.is_foreign()) {
        const BufferRole role = std::exchange(role_, BufferRole::lasting);
        if (role != role_) {
            detach();
        }
        try {
            link_to(queue);
        } catch (...) {
            role_ = role;
            throw;
        }
        if (!storage_.is_foreign() && role != role_) {
            detach();
            role_ = role;
        }
    }
    return storage_.exportable();
}

bool BufferObject::exists_in_gl() const {
    return glIsBuffer(storage_.name()) == GL_TRUE;
}

void BufferObject::verify() const {
    const std::int64_t now = buffer_parameter(storage_.name(), GL_BUFFER_SIZE);
    if (now != size()) {
        broken(Rule::object_changed, label(), fmt::format("{} bytes, not {}", now, size()));
    }
    if (buffer_parameter(storage_.name(), GL_BUFFER_MAPPED) != 0 &&
        !is_mapped_persistently(storage_.name())) {
        broken(Rule::mapped_by_gl, label());
    }
}

void BufferObject::reread() {
    if (storage_.is_foreign()) {
        storage_.leave_foreign_memory();
    } else {
        storage_.adopt(storage_.name());
    }
}

Link BufferObject::attach(const core::Queue& queue) {
    std::vector<Candidate> candidates = buffer_candidates(storage_, queue, role_);
    // The other of CUDA and OpenCL may have met it first.
    for (Candidate& candidate : candidates) {
        if ((candidate.route == Route::imported && is_registered()) ||
            (candidate.route == Route::registered && storage_.is_foreign())) {
            candidate.attach = [this]() -> std::unique_ptr<Attachment> {
                throw Refused(fmt::format("the buffer is {} already",
                                          is_registered() ? "registered" : "in imported memory"),
                              "to use it from both CUDA and OpenCL, create it with lasting_memory");
            };
        }
    }
    return choose_route(context(), queue, options(), candidates);
}

}  // namespace lightwell::share
