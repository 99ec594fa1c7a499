#pragma once

#include <deque>
#include <mutex>
#include <string>

#include "plot/data/scene_sync.hpp"

namespace lightwell::plot {

/// Text that may change with every step. While updates wait in the layers' mailboxes, a change
/// waits with those made before it, so that words are drawn with the data that they describe.
class LiveText {
public:
    explicit LiveText(std::string text = {}) : shown_(std::move(text)) {}

    /// From any thread, without the scene's lock.
    void set(SceneSync& sync, std::string text);

    /// Shows the changes made before the parcel of that epoch was opened. The scene must be locked.
    void refresh(SceneSync& sync, std::uint64_t before_epoch);

    /// The scene must be locked.
    [[nodiscard]] const std::string& shown() const { return shown_; }

private:
    struct Change {
        std::uint64_t epoch;
        std::string text;
    };

    std::string shown_;
    std::mutex mutex_;
    std::deque<Change> changes_;
};

}  // namespace lightwell::plot
