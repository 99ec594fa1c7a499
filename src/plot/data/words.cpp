#include "plot/data/words.hpp"

namespace lightwell::plot {

void Words::set(SceneCore& core, std::string text) {
    // More than every layer of a figure can have parcels on their way.
    constexpr std::size_t most_changes = 256;
    core.viewers.require_own_process();
    const std::scoped_lock lock(mutex_);
    const std::uint64_t epoch = core.epoch;
    if (!changes_.empty() && changes_.back().epoch == epoch) {
        changes_.pop_back();
    } else if (changes_.size() == most_changes) {
        changes_.pop_front();
    }
    changes_.push_back({epoch, std::move(text)});
}

void Words::refresh(SceneCore& core, std::uint64_t before_epoch) {
    const std::scoped_lock lock(mutex_);
    for (; !changes_.empty() && changes_.front().epoch < before_epoch; changes_.pop_front()) {
        shown_ = std::move(changes_.front().text);
        ++core.revision;
        ++core.layout_revision;
    }
}

}  // namespace lightwell::plot
