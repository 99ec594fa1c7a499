#include <memory>
#include <utility>

#include "core/event.hpp"
#include "gl/last_work.hpp"
#include "share/route/back_ends.hpp"

namespace lightwell::share {
namespace {

class FenceGate final : public Gate {
public:
    explicit FenceGate(const gl::ContextState& context) : context_(context) {}

    ~FenceGate() override {
        if (fence_ != nullptr && context_.is_current()) {
            glDeleteSync(fence_);
        }
    }

private:
    void signal_from_gl(Group /*group*/) override {
        fence_ = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        glFlush();
    }

    void wait_on_queue(Group /*group*/, const core::Queue& queue, bool from_gl) override {
        if (!from_gl) {
            released_.order_before(queue);
            return;
        }
        const std::unique_ptr<std::remove_pointer_t<GLsync>, void (*)(GLsync)> fence(
            std::exchange(fence_, nullptr), glDeleteSync);
        gl::wait_for(fence.get());
    }

    void signal_from_queue(Group /*group*/, const core::Queue& queue) override {
        released_.record(queue);
    }

    void wait_in_gl(Group /*group*/) override { released_.order_before(core::Queue{}); }

    const gl::ContextState& context_;
    GLsync fence_ = nullptr;
    core::Event released_;
};

}  // namespace

std::unique_ptr<Gate> make_fence_gate(const gl::ContextState& context) {
    return std::make_unique<FenceGate>(context);
}

}  // namespace lightwell::share
