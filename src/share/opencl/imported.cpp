// CUDA or Vulkan allocates, and both OpenCL and OpenGL import the memory.

#include "share/memory/vulkan.hpp"
#include "share/opencl/back_ends.hpp"
#include "share/opencl/external.hpp"
#include "share/route/gl_import.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/settings.hpp"

namespace lightwell::share::cl {
namespace {

/// CUDA's comes first, as only that can be exported in place later.
std::shared_ptr<Exportable> allocate_on(const gl::Uuid& gpu, std::int64_t bytes) {
    const std::optional<Device> cuda =
        is_disabled(Capability::cuda_memory) ? std::nullopt : gl::cuda_device_with(gpu);
    return cuda ? allocate_cuda_pages(core::Queue::on(*cuda), bytes)
                : allocate_vulkan_memory(gpu, bytes);
}

class Imported final : public Attachment {
public:
    Imported(BufferStorage& storage, const core::Queue& queue, const gl::Uuid& gpu,
             Ordering ordering)
        : in_gl_(storage, queue, ordering) {
        pages_ = storage.is_foreign() ? storage.exportable() : allocate_on(gpu, storage.size());
        memory_ =
            std::make_shared<ExternalMemory>(queue, pages_->descriptor(DescriptorKind::opaque),
                                             DescriptorKind::opaque, storage.size());
        if (storage.is_foreign()) {
            return;  // CUDA or an export has moved it there.
        }
        const Witness witness(storage);
        const core::OwnedQueue own(queue);
        memory_->acquire(own.get());
        write(own.get(), memory_->get(), &witness.value, witness.size);
        memory_->release(own.get());
        own.get().synchronize();
        in_gl_.move_to(*pages_, witness);
        if (pages_->data() != nullptr) {
            storage.set_exportable(pages_);
        }
    }

    Gate* gate() override { return in_gl_.gate(); }

    Location enter_compute(const core::Queue& queue, const Request& request) override {
        in_gl_.note(request.access);
        if (!is_acquired_) {  // A batch that failed half way leaves it so.
            memory_->acquire(queue);
            is_acquired_ = true;
        }
        return {.buffer = memory_->get()};
    }

    void leave_compute(const core::Queue& queue, const Request& /*request*/) override {
        is_acquired_ = false;
        memory_->release(queue);
    }

    [[nodiscard]] std::shared_ptr<const void> memory_owner() const override { return memory_; }

private:
    std::shared_ptr<Exportable> pages_;
    std::shared_ptr<ExternalMemory> memory_;
    GlImport in_gl_;
    bool is_acquired_ = false;
};

}  // namespace

AttachmentPtr attach_imported(BufferStorage& storage, const core::Queue& queue, Ordering ordering) {
    require_external_memory(queue, DescriptorKind::opaque);
    const std::optional<gl::Uuid> gpu = uuid_of(queue);
    if (!gpu || gpu != storage.context().facts().uuid) {
        throw Refused("OpenGL does not run on the OpenCL device's GPU",
                      "make OpenGL's context on that GPU, as gl::Context::headless(device) does");
    }
    require_gl_import(storage);
    return std::make_unique<Imported>(storage, queue, *gpu, ordering);
}

}  // namespace lightwell::share::cl
