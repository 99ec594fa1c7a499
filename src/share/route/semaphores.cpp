#include "share/route/semaphores.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/counting.hpp"
#include "gl/guards.hpp"
#include "share/memory/vulkan.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/settings.hpp"

namespace lightwell::share {
namespace {

constexpr const char* semaphore_remedy = "update the GPU's driver";

/// One semaphore, as both sides know it.
struct SharedSemaphore {
    SharedSemaphore(gl::ContextState& context, const core::Queue& queue)
        : in_gl(context, gl::ObjectKind::semaphore) {
        auto [for_gl, for_compute] = export_new_semaphore(uuid_of(queue).value_or(gl::Uuid{}));
        const gl::ErrorScope errors;
        glImportSemaphoreFdEXT(in_gl.name(), GL_HANDLE_TYPE_OPAQUE_FD_EXT, for_gl.get());
        if (errors.take() != GL_NO_ERROR) {
            throw Refused("OpenGL cannot import a semaphore", semaphore_remedy);
        }
        for_gl.release();
        in_compute = import_semaphore(queue, std::move(for_compute));
    }

    gl::Object in_gl;
    std::unique_ptr<Semaphore> in_compute;
};

struct SemaphorePair {
    SemaphorePair(gl::ContextState& context, const core::Queue& queue)
        : gl_done(context, queue), compute_done(context, queue) {}

    void finish_compute() const noexcept {
        gl_done.in_compute->finish();
        compute_done.in_compute->finish();
    }

    SharedSemaphore gl_done;
    SharedSemaphore compute_done;
};

class SemaphoreGate final : public Gate {
public:
    SemaphoreGate(const BufferStorage& storage, const core::Queue& queue)
        : storage_(storage),
          made_for_(queue),
          pair_(std::make_unique<SemaphorePair>(storage.context(), queue)) {}

    ~SemaphoreGate() override {
        pair_->finish_compute();
        if (storage_.context().is_current()) {
            core::count_host_wait();
            glFinish();
        }
    }

    [[nodiscard]] bool has_independent_halves() const override { return true; }

private:
    using Names = std::array<GLuint, max_batch_size>;

    static GLuint list_buffers(Group group, Names& names) {
        std::ranges::transform(group, names.begin(), [](Gate* gate) {
            return static_cast<SemaphoreGate*>(gate)->storage_.name();
        });
        return static_cast<GLuint>(group.size());
    }

    /// Whether OpenGL's last wait was in another context, before the group's contexts had fences.
    [[nodiscard]] bool may_overtake_last_wait() const {
        return unfenced_in_ != nullptr &&
               unfenced_in_ != gl::current_handle(storage_.context().api());
    }

    void signal_from_gl(Group group) override {
        if (may_overtake_last_wait()) {  // That may not even be flushed, so it keeps its pair.
            auto fresh = std::make_unique<SemaphorePair>(storage_.context(), made_for_);
            pair_->finish_compute();
            former_pair_ = std::exchange(pair_, std::move(fresh));
            unfenced_in_ = nullptr;
        }
        Names names;
        glSignalSemaphoreEXT(pair_->gl_done.in_gl.name(), list_buffers(group, names), names.data(),
                             0, nullptr, nullptr);
        glFlush();  // The signal must be on its way before compute waits for it.
    }

    void wait_on_queue(Group group, const core::Queue& queue, bool from_gl) override {
        // OpenGL must consume the signal even of a frame that it never took. If CUDA waits for
        // its own signal instead, a later wait never ends.
        if (!from_gl) {
            wait_in_gl(group);
            signal_from_gl(group);
        }
        pair_->gl_done.in_compute->wait_on(queue);
    }

    void signal_from_queue(Group /*group*/, const core::Queue& queue) override {
        pair_->compute_done.in_compute->signal_from(queue);
    }

    void wait_in_gl(Group group) override {
        if (may_overtake_last_wait()) {
            pair_->finish_compute();  // Whose signal comes after that wait.
        }
        const gl::ContextState& context = storage_.context();
        unfenced_in_ = context.has_several_contexts() ? nullptr : gl::current_handle(context.api());
        Names names;
        glWaitSemaphoreEXT(pair_->compute_done.in_gl.name(), list_buffers(group, names),
                           names.data(), 0, nullptr, nullptr);
    }

    const BufferStorage& storage_;
    /// Only its device and context are used.
    const core::Queue made_for_;
    std::unique_ptr<SemaphorePair> pair_;
    std::unique_ptr<SemaphorePair> former_pair_;
    const void* unfenced_in_ = nullptr;
};

}  // namespace

std::unique_ptr<Semaphore> import_semaphore(const core::Queue& queue, FileDescriptor descriptor) {
    return queue.is_opencl() ? import_opencl_semaphore(queue, std::move(descriptor))
                             : import_cuda_semaphore(queue, std::move(descriptor));
}

std::unique_ptr<Gate> make_semaphore_gate(const BufferStorage& storage, const core::Queue& queue) {
    require_enabled(Capability::semaphores);
    if (!epoxy_has_gl_extension("GL_EXT_semaphore_fd")) {
        throw Refused("OpenGL lacks GL_EXT_semaphore_fd", semaphore_remedy);
    }
    return std::make_unique<SemaphoreGate>(storage, queue);
}

}  // namespace lightwell::share
