#include "view/frame/frame_source.hpp"

namespace lightwell::view {

plot::Freshness FrameSource::freshness() const {
    const auto wanted =
        updates_ == Updates::all ? plot::Freshness::latest : plot::Freshness::finished;
    return pause_ == Pause::honoured ? scene().sync()->as_shown(wanted) : wanted;
}

void FrameSource::take_updates(Updates which) {
    updates_ = which;
    const auto lock = scene().hold();
    scene().refresh(freshness());
}

bool FrameSource::is_outdated() const {
    return shown_revision_ != scene().sync()->revision.load();
}

core::Queue FrameSource::own_queue(const core::Queue& beside) {
    if (!beside.is_cuda()) {
        return beside;
    }
    if (!own_queue_ || !own_queue_->get().shares_memory_with(beside)) {
        own_queue_.emplace(beside);
    }
    return own_queue_->get();
}

FrameSource::Frame::Frame(FrameSource& source)
    : source_(source), freshness_(source.freshness()), lock_(scene().lock(freshness_)) {
    source.shown_revision_ = scene().sync()->revision.load();
}

core::Queue FrameSource::Frame::queue() {
    const core::Queue users = scene().queue();
    // A frame that depends on two streams in turn costs the GPU two more switches to OpenGL and
    // back, so it stays on the user's where it can.
    const bool stays = source_.streams_ == Streams::users || scene().borrows() ||
                       (scene().uses_only_default_stream() && !scene().sync()->viewers.any());
    return stays ? users : source_.own_queue(users);
}

void FrameSource::Frame::draw(Size size, const plot::FrameOptions& options, Target& target) {
    const std::optional<core::Queue> required = target.queue();
    drawn_on_ = required ? *required : queue();
    target.fill(drawn_on_, size, [this, &options](const plot::Canvas& canvas) {
        scene().draw(drawn_on_, canvas, options, freshness_);
    });
}

core::Queue FrameSource::Frame::continue_on_own_queue() {
    const core::Queue own = source_.own_queue(drawn_on_);
    if (own != drawn_on_) {
        scene().sync()->timeline.order_before(own);
    }
    return own;
}

}  // namespace lightwell::view
