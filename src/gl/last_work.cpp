#include "gl/last_work.hpp"

#include "core/counting.hpp"
#include "core/errors.hpp"

namespace lightwell::gl {

void LastWork::note() {
    if (!group_.has_several_contexts()) {
        return;
    }
    follow();
    forget();
    fence_ = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    made_in_ = current_handle(group_.api());
    glFlush();  // Another context would wait for ever for a fence that is not on its way.
}

void LastWork::follow(Waiter waiter) {
    if (fence_ == nullptr || made_in_ == current_handle(group_.api())) {
        return;
    }
    if (waiter == Waiter::host) {
        wait_for(fence_);
        forget();
    } else {
        glWaitSync(fence_, 0, GL_TIMEOUT_IGNORED);
    }
}

void LastWork::forget() noexcept {
    if (fence_ != nullptr && group_.is_current()) {
        glDeleteSync(fence_);
    }
    fence_ = nullptr;
}

void wait_for(GLsync fence) {
    constexpr GLuint64 second = 1'000'000'000;
    GLenum status = glClientWaitSync(fence, 0, 0);
    if (status == GL_TIMEOUT_EXPIRED) {
        core::count_host_wait();
    }
    while (status == GL_TIMEOUT_EXPIRED) {
        status = glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, second);
    }
    if (status == GL_WAIT_FAILED) {
        core::fail(ErrorKind::graphics, "cannot wait for OpenGL's work");
    }
}

}  // namespace lightwell::gl
