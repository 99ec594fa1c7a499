// CUDA allocates, and OpenGL imports the memory through a file descriptor.

#include "core/memory.hpp"
#include "share/cuda/interop.hpp"
#include "share/route/back_ends.hpp"
#include "share/route/gl_import.hpp"
#include "share/route/route_choice.hpp"

namespace lightwell::share {
namespace {

class Imported final : public Attachment {
public:
    Imported(BufferStorage& storage, const core::Queue& queue, Ordering ordering, Users users)
        : users_(storage.is_foreign() ? Users::any : users), in_gl_(storage, queue, ordering) {
        memory_ = storage.is_foreign() ? storage.exportable()
                                       : allocate_cuda_pages(queue, storage.size());
        if (storage.is_foreign()) {
            return;  // OpenCL has moved it there.
        }
        const Witness witness(storage);
        const core::OwnedQueue own(queue);
        core::upload_table(own.get(), memory_->data(), &witness.value, witness.size);
        own.get().synchronize();
        in_gl_.move_to(*memory_, witness);
        storage.set_exportable(memory_);
    }

    ~Imported() override {
        if (users_ == Users::those_that_mapped_it) {
            last_use_.finish("finish with a ring's buffer");
            memory_->declare_idle();
        }
    }

    Gate* gate() override { return in_gl_.gate(); }

    Location enter_compute(const core::Queue& /*queue*/, const Request& request) override {
        in_gl_.note(request.access);
        return {memory_->data()};
    }

    void leave_compute(const core::Queue& queue, const Request& /*request*/) override {
        if (users_ == Users::those_that_mapped_it) {
            last_use_.note(queue);
        }
    }

    [[nodiscard]] std::shared_ptr<const void> memory_owner() const override {
        users_ = Users::any;
        return memory_;
    }

private:
    mutable Users users_;
    KnownUse last_use_;
    std::shared_ptr<Exportable> memory_;
    GlImport in_gl_;
};

}  // namespace

AttachmentPtr attach_imported(BufferStorage& storage, const core::Queue& queue, Ordering ordering,
                              Users users) {
    require_same_gpu(storage.context(), queue);
    require_gl_import(storage);
    return std::make_unique<Imported>(storage, queue, ordering, users);
}

}  // namespace lightwell::share
