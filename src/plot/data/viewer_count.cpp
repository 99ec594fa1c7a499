#include "plot/data/viewer_count.hpp"

#include "core/errors.hpp"

namespace lightwell::plot {
ViewerCount& ViewerCount::operator++() {
    if (count_ == 0) {
        process_.start();
    }
    ++count_;
    return *this;
}

ViewerCount& ViewerCount::operator--() {
    --count_;
    return *this;
}

void ViewerCount::require_own_process() const {
    if (count_ > 0 && process_.is_in_child()) {
        core::fail(ErrorKind::misuse,
                   "this figure was on show when the process forked, so only the parent can use "
                   "it; make a new figure in the child");
    }
}

}  // namespace lightwell::plot
