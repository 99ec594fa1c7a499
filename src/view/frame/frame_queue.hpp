#pragma once

#include <optional>

#include "core/queue.hpp"
#include "plot/scene.hpp"

namespace lightwell::view {

/// Chooses the stream that a sink draws on.
class FrameQueue {
public:
    /// The scene must be locked.
    [[nodiscard]] core::Queue for_drawing(const plot::Scene& scene) {
        const core::Queue queue = scene.queue();
        // A frame that depends on two streams in turn costs the GPU two more switches to OpenGL and
        // back, so it stays on the user's, where that is sure to exist and is this thread's to hold
        // up.
        const bool stays =
            scene.borrows() || (scene.uses_only_default_stream() && scene.sync()->viewers == 0);
        return stays ? queue : own(queue);
    }

    /// The sink's own stream, in the context of `beside`.
    [[nodiscard]] core::Queue own(const core::Queue& beside) {
        if (!beside.is_cuda()) {
            return beside;
        }
        if (!own_ || !own_->get().shares_memory_with(beside)) {
            own_.emplace(beside);
        }
        return own_->get();
    }

private:
    std::optional<core::OwnedQueue> own_;
};

}  // namespace lightwell::view
