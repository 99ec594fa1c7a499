#include "share/route/semaphores.hpp"

#include "share/cuda/interop.hpp"

namespace lightwell::share {
namespace {

class CudaSemaphore final : public Semaphore {
public:
    CudaSemaphore(const core::Queue& queue, FileDescriptor descriptor) : context_(queue.context) {
        CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC description{};  // NOLINT(*-invalid-enum-default-*)
        description.type = CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD;
        description.handle.fd = descriptor.get();
        const core::cuda::ContextScope scope(context_);
        check_or_refuse(interop().cuImportExternalSemaphore(&handle_, &description),
                        "import a semaphore", "update the NVIDIA driver");
        descriptor.release();
    }

    ~CudaSemaphore() override {
        core::cuda::clean_up(context_, "destroy a semaphore",
                             [&] { return interop().cuDestroyExternalSemaphore(handle_); });
    }

    void wait_on(const core::Queue& queue) override {
        const core::cuda::ContextScope scope(queue);
        last_use_.order_before(queue);
        const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS none{};
        core::cuda::check(interop().cuWaitExternalSemaphoresAsync(&handle_, &none, 1, queue.handle),
                          "order CUDA after OpenGL");
        last_use_.note(queue);
    }

    void signal_from(const core::Queue& queue) override {
        const core::cuda::ContextScope scope(queue);
        const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS none{};
        core::cuda::check(
            interop().cuSignalExternalSemaphoresAsync(&handle_, &none, 1, queue.handle),
            "order OpenGL after CUDA");
        last_use_.note(queue);
    }

    void finish() noexcept override { last_use_.finish("finish with a semaphore"); }

private:
    core::CudaContext context_;
    CUexternalSemaphore handle_ = nullptr;
    KnownUse last_use_;
};

}  // namespace

std::unique_ptr<Semaphore> import_cuda_semaphore(const core::Queue& queue,
                                                 FileDescriptor descriptor) {
    return std::make_unique<CudaSemaphore>(queue, std::move(descriptor));
}

}  // namespace lightwell::share
