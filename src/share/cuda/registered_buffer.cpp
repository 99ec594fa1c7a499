#include "share/cuda/registration.hpp"
#include "share/route/back_ends.hpp"

namespace lightwell::share {
namespace {

class RegisteredBuffer final : public Attachment {
public:
    RegisteredBuffer(const BufferStorage& storage, const core::Queue& queue)
        : registration_(storage.context(), queue, storage.name(), 0) {}

    Gate* gate() override { return &registration_; }

    void leave_gl(const core::Queue& /*queue*/, const Request& request) override {
        registration_.set_map_flags(
            request.access == Access::read    ? CU_GRAPHICS_MAP_RESOURCE_FLAGS_READ_ONLY
            : request.access == Access::write ? CU_GRAPHICS_MAP_RESOURCE_FLAGS_NONE
                                              : CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD);
    }

    Location enter_compute(const core::Queue& queue, const Request& /*request*/) override {
        const core::cuda::ContextScope scope(queue.context);
        CUdeviceptr pointer = 0;
        std::size_t size = 0;
        core::cuda::check(
            interop().cuGraphicsResourceGetMappedPointer(&pointer, &size, registration_.resource()),
            "find a mapped buffer");
        return {reinterpret_cast<std::byte*>(pointer)};  // NOLINT(performance-no-int-to-ptr)
    }

private:
    Registration registration_;
};

}  // namespace

AttachmentPtr attach_registered(const BufferStorage& storage, const core::Queue& queue) {
    return std::make_unique<RegisteredBuffer>(storage, queue);
}

}  // namespace lightwell::share
