#include "plot/data/viewer_count.hpp"

#include "core/errors.hpp"

namespace lightwell::plot {
ViewerCount::Share::Share(ViewerCount& viewers) : viewers_(viewers) {
    if (!viewers.any()) {
        viewers.process_.start();
    }
    ++viewers.count_;
}

void ViewerCount::require_own_process() const {
    if (any() && process_.is_in_child()) {
        core::fail(ErrorKind::misuse,
                   "this figure was on show when the process forked, so only the parent can use "
                   "it; make a new figure in the child");
    }
}

}  // namespace lightwell::plot
