#include "view/frame/watch.hpp"

#include <utility>

namespace lightwell::view {

Watch::Watch(plot::Scene& scene) : sync_(*scene.sync()) {
    sync_.viewers.require_own_process();
}

void Watch::tell_scene(bool is_watched) {
    if (std::exchange(is_watched_, is_watched) != is_watched) {
        sync_.watched_viewers += is_watched ? 1 : -1;
    }
    // Not only on a change, as a view can draw without ever having been counted as watched.
    if (std::thread::id own = thread_; !is_watched) {
        sync_.guide.compare_exchange_strong(own, {});
    }
}

void Watch::set_watched(bool is_watched) {
    const std::scoped_lock lock(mutex_);
    thread_ = std::this_thread::get_id();
    tell_scene(is_watched && !has_ended_);
}

void Watch::end() {
    const std::scoped_lock lock(mutex_);
    has_ended_ = true;
    tell_scene(false);
}

Watch::AskedUpdate Watch::asked_update() const {
    return {sync_.last_asked_update, sync_.last_asked_epoch};
}

bool Watch::has_shown(const AskedUpdate& update) const {
    return sync_.first_unshown_epoch > update.epoch;
}

Watch::Work Watch::work() const {
    const plot::SceneSync::Lock lock(sync_.mutex, std::try_to_lock);
    if (!lock) {
        return Work::on_host;
    }
    return sync_.timeline.is_over() ? Work::none : Work::on_device;
}

}  // namespace lightwell::view
