#include "share/route/gate.hpp"

namespace lightwell::share {

void Gate::offer(Group group) {
    Gate& first = *group.front();
    if (first.stage_ == Stage::with_gl) {
        first.signal_from_gl(group);
        first.stage_ = Stage::offered;
    }
}

void Gate::acquire(Group group, const core::Queue& queue) {
    offer(group);
    Gate& first = *group.front();
    first.wait_on_queue(group, queue, first.stage_ == Stage::offered);
    first.stage_ = Stage::with_compute;
}

void Gate::release(Group group, const core::Queue& queue) {
    Gate& first = *group.front();
    first.signal_from_queue(group, queue);
    first.stage_ = Stage::released;
}

void Gate::resume(Group group) {
    Gate& first = *group.front();
    if (first.stage_ == Stage::released) {
        first.wait_in_gl(group);
        first.stage_ = Stage::with_gl;
        for (const Gate* gate : group) {
            if (gate->on_resume_) {
                gate->on_resume_();
            }
        }
    }
}

}  // namespace lightwell::share
