#include <utility>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "core/event.hpp"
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
        constexpr GLuint64 second = 1'000'000'000;
        GLenum status = glClientWaitSync(fence_, 0, 0);
        if (status == GL_TIMEOUT_EXPIRED) {
            core::count_host_wait();
        }
        while (status == GL_TIMEOUT_EXPIRED) {
            status = glClientWaitSync(fence_, GL_SYNC_FLUSH_COMMANDS_BIT, second);
        }
        glDeleteSync(std::exchange(fence_, nullptr));
        if (status == GL_WAIT_FAILED) {
            core::fail(ErrorKind::graphics, "cannot wait for OpenGL's work");
        }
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
