#include "plot/data/live_text.hpp"

namespace lightwell::plot {

void LiveText::set(SceneSync& sync, std::string text) {
    // More than every layer of a figure can have parcels on their way.
    constexpr std::size_t most_changes = 256;
    sync.viewers.require_own_process();
    const std::scoped_lock lock(mutex_);
    const std::uint64_t epoch = sync.epoch;
    if (!changes_.empty() && changes_.back().epoch == epoch) {
        changes_.pop_back();
    } else if (changes_.size() == most_changes) {
        changes_.pop_front();
    }
    changes_.push_back({epoch, std::move(text)});
}

void LiveText::refresh(SceneSync& sync, std::uint64_t before_epoch) {
    const std::scoped_lock lock(mutex_);
    for (; !changes_.empty() && changes_.front().epoch < before_epoch; changes_.pop_front()) {
        shown_ = std::move(changes_.front().text);
        ++sync.revision;
        ++sync.layout_revision;
    }
}

}  // namespace lightwell::plot
