#include "plot/data/scene_sync.hpp"

#include "core/errors.hpp"

namespace lightwell::plot {

SceneSync::StepScope::StepScope(SceneSync& sync) : sync_(sync) {
    sync.viewers.require_own_process();
    step_ = &sync.steps.open();
}

SceneSync::StepScope::~StepScope() {
    core::warn_on_failure([&] {
        if (std::optional<OpenStep> ended = sync_.steps.close(*step_)) {
            sync_.end_step(*ended);
        }
    });
}

void SceneSync::end_step(OpenStep& step) {
    constexpr std::size_t most_changes = 1 << 16;
    const bool has_changes = !step.changes.empty();
    if (step.states.empty() && !has_changes && step.handovers.empty() && !step.was_asked_for) {
        return;
    }
    viewers.require_own_process();
    Lock lock(mutex, std::defer_lock);
    auto urgency = viewers.any() && !is_paused ? Steps::Urgency::when_done : Steps::Urgency::none;
    if (!step.handovers.empty()) {
        // A frame may be reading arrays that the user is about to get back.
        lock.lock();
        urgency = Steps::Urgency::now;
    }
    const std::uint64_t its_epoch = steps.commit(step, urgency);
    if (step.was_asked_for) {
        last_asked_epoch = its_epoch;
    }
    bool must_show = steps.waiting_changes() > most_changes;
    for (const auto& hand_over : step.handovers) {
        must_show |= hand_over();
    }
    if (must_show && !lock) {
        lock.lock();
    }
    // With no frame to come, what has been removed would keep its memory.
    if (must_show || (has_changes && !viewers.any() && !is_paused && (lock || lock.try_lock()))) {
        steps.show_all();
    }
}

}  // namespace lightwell::plot
