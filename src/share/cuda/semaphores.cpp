#include "share/cuda/semaphores.hpp"

#include <algorithm>
#include <array>

#include "core/counting.hpp"
#include "gl/guards.hpp"
#include "share/cuda/interop.hpp"
#include "share/cuda/vulkan.hpp"
#include "share/route_choice.hpp"
#include "share/settings.hpp"

namespace lightwell::share {
namespace {

constexpr const char* remedy = "update the NVIDIA driver";

/// One binary semaphore, as both sides know it. Each signal is waited for exactly once.
class Semaphore {
public:
    Semaphore(gl::ContextState& context, const core::Queue& queue)
        : cuda_context_(queue.context), in_gl_(context, gl::ObjectKind::semaphore) {
        auto [for_gl, for_cuda] = export_new_semaphore(gl::uuid_of_cuda_device(queue.device.index));
        const gl::ErrorScope errors;
        glImportSemaphoreFdEXT(in_gl_.name(), GL_HANDLE_TYPE_OPAQUE_FD_EXT, for_gl.get());
        if (errors.take() != GL_NO_ERROR) {
            throw Refused("OpenGL cannot import a semaphore", remedy);
        }
        for_gl.release();

        CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC description{};  // NOLINT(*-invalid-enum-default-*)
        description.type = CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD;
        description.handle.fd = for_cuda.get();
        const core::cuda::ContextScope scope(cuda_context_);
        check_or_refuse(interop().cuImportExternalSemaphore(&in_cuda_, &description),
                        "import a semaphore", remedy);
        for_cuda.release();
    }

    ~Semaphore() {
        core::cuda::clean_up(cuda_context_, "destroy a semaphore",
                             [&] { return interop().cuDestroyExternalSemaphore(in_cuda_); });
    }

    Semaphore(const Semaphore&) = delete;
    Semaphore& operator=(const Semaphore&) = delete;

    [[nodiscard]] GLuint gl_name() const { return in_gl_.name(); }

    void wait_on(const core::Queue& queue) const {
        const core::cuda::ContextScope scope(cuda_context_);
        const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS none{};
        core::cuda::check(
            interop().cuWaitExternalSemaphoresAsync(&in_cuda_, &none, 1, queue.handle),
            "order CUDA after OpenGL");
    }

    void signal_from(const core::Queue& queue) const {
        const core::cuda::ContextScope scope(cuda_context_);
        const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS none{};
        core::cuda::check(
            interop().cuSignalExternalSemaphoresAsync(&in_cuda_, &none, 1, queue.handle),
            "order OpenGL after CUDA");
    }

private:
    core::CudaContext cuda_context_;
    gl::Object in_gl_;
    CUexternalSemaphore in_cuda_ = nullptr;
};

class SemaphoreGate final : public Gate {
public:
    SemaphoreGate(const BufferStorage& storage, const core::Queue& queue)
        : storage_(storage),
          cuda_context_(queue.context),
          gl_done_(storage.context(), queue),
          cuda_done_(storage.context(), queue) {}

    /// No signal or wait may be pending when a semaphore goes.
    ~SemaphoreGate() override {
        core::cuda::clean_up(cuda_context_, "finish with a semaphore", finish_cuda_work);
        if (storage_.context().is_current()) {
            core::count_host_wait();
            glFinish();
        }
    }

private:
    using Names = std::array<GLuint, max_batch_size>;

    static GLuint list_buffers(Group group, Names& names) {
        std::ranges::transform(group, names.begin(), [](Gate* gate) {
            return static_cast<SemaphoreGate*>(gate)->storage_.name();
        });
        return static_cast<GLuint>(group.size());
    }

    void signal_from_gl(Group group) override {
        Names names;
        glSignalSemaphoreEXT(gl_done_.gl_name(), list_buffers(group, names), names.data(), 0,
                             nullptr, nullptr);
        glFlush();  // The signal must be on its way before CUDA waits for it.
    }

    void wait_on_queue(Group group, const core::Queue& queue, bool from_gl) override {
        // OpenGL must consume the signal even of a frame that it never took. If CUDA waits for
        // its own signal instead, a later wait never ends.
        if (!from_gl) {
            wait_in_gl(group);
            signal_from_gl(group);
        }
        gl_done_.wait_on(queue);
    }

    void signal_from_queue(Group /*group*/, const core::Queue& queue) override {
        cuda_done_.signal_from(queue);
    }

    void wait_in_gl(Group group) override {
        Names names;
        glWaitSemaphoreEXT(cuda_done_.gl_name(), list_buffers(group, names), names.data(), 0,
                           nullptr, nullptr);
    }

    const BufferStorage& storage_;
    core::CudaContext cuda_context_;
    Semaphore gl_done_;
    Semaphore cuda_done_;
};

}  // namespace

std::unique_ptr<Gate> make_semaphore_gate(const BufferStorage& storage, const core::Queue& queue) {
    require_enabled(Capability::semaphores);
    if (!epoxy_has_gl_extension("GL_EXT_semaphore_fd")) {
        throw Refused("OpenGL lacks GL_EXT_semaphore_fd", remedy);
    }
    return std::make_unique<SemaphoreGate>(storage, queue);
}

}  // namespace lightwell::share
