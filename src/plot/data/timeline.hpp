#pragma once

#include "core/event.hpp"

namespace lightwell::plot {

/// Keeps all work on a scene's memory in the order of the calls, whichever streams carry it.
class Timeline {
public:
    /// Runs `work`, which queues on `queue`, after all earlier work and before all later.
    template <class Work>
    void append(const core::Queue& queue, const Work& work) {
        last_.order_before(queue);
        try {
            work();
        } catch (...) {
            // What was queued before the failure still runs.
            last_.record(queue);
            throw;
        }
        last_.record(queue);
    }

    /// Puts `queue`'s later work after everything so far.
    void order_before(const core::Queue& queue) const { last_.order_before(queue); }

    [[nodiscard]] bool is_done() const { return last_.is_done(); }

private:
    core::Event last_;
};

}  // namespace lightwell::plot
