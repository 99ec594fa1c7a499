#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <utility>

#include "plot/data/scene_sync.hpp"

namespace lightwell::plot {

/// Whether a layer or a text is in its panel, and is to be seen there.
struct Presence {
    // As the user's calls have left it. These need no lock.
    std::atomic<bool> is_wanted = true;  ///< It has been neither removed nor cleared away.
    std::atomic<bool> is_wanted_visible = true;

    // As the steps that are on show have left it.
    bool has_arrived = false;
    bool has_left = false;
    bool is_visible = true;
    /// Tells the panel of a change to those.
    std::function<void()> tell_panel = [] {};

    [[nodiscard]] bool will_be_seen() const { return is_wanted && is_wanted_visible; }

    void leave() {
        has_left = true;
        tell_panel();
    }
};

/// From any thread, without the scene's lock.
inline void set_visible(SceneSync& sync, const std::shared_ptr<Presence>& presence,
                        bool is_visible) {
    sync.change(presence, [is_visible](Presence& its) {
        if (std::exchange(its.is_visible, is_visible) != is_visible && !its.has_left) {
            its.tell_panel();
        }
    });
    presence->is_wanted_visible = is_visible;
}

}  // namespace lightwell::plot
