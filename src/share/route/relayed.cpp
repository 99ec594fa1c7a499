// Shares a second buffer, to and from which OpenGL copies the user's on the GPU.

#include "core/counting.hpp"
#include "share/route/back_ends.hpp"

namespace lightwell::share {
namespace {

class Relayed final : public Attachment {
public:
    Relayed(const BufferStorage& storage, const Attach& attach)
        : storage_(storage), relay_(storage.context()) {
        relay_.allocate(storage.size());
        inner_ = attach(relay_);
    }

    Gate* gate() override { return inner_->gate(); }

    void leave_gl(const core::Queue& queue, const Request& request) override {
        if (request.access != Access::overwrite) {
            copy_buffer(relay_.name(), storage_.name(), request.bytes);
            core::count_copied_bytes(request.bytes);
        }
        inner_->leave_gl(queue, request);
    }

    Location enter_compute(const core::Queue& queue, const Request& request) override {
        return inner_->enter_compute(queue, request);
    }

    void leave_compute(const core::Queue& queue, const Request& request) override {
        inner_->leave_compute(queue, request);
    }

    void enter_gl(const Request& request) override {
        inner_->enter_gl(request);
        if (request.access != Access::read) {
            copy_buffer(storage_.name(), relay_.name(), request.bytes);
            core::count_copied_bytes(request.bytes);
        }
    }

private:
    const BufferStorage& storage_;
    BufferStorage relay_;
    AttachmentPtr inner_;
};

}  // namespace

AttachmentPtr attach_relayed(const BufferStorage& storage, const Attach& attach) {
    return std::make_unique<Relayed>(storage, attach);
}

}  // namespace lightwell::share
