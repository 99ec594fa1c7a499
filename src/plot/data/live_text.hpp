#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "plot/data/scene_sync.hpp"

namespace lightwell::plot {

/// A value that may change with every step. While updates wait for a frame, a change waits with
/// those made before it, so that it is drawn with the data that it describes.
template <class Value>
class Live {
public:
    explicit Live(Value value = {}) { state_->shown = std::move(value); }
    Live(const Live&) = delete;
    Live& operator=(const Live&) = delete;
    ~Live() = default;

    /// From any thread, without the scene's lock.
    void set(SceneSync& sync, Value value) {
        // More than every layer of a figure can have parcels on their way.
        constexpr std::size_t most_changes = 256;
        sync.viewers.require_own_process();
        if (sync.steps.is_open_on_this_thread()) {
            SceneSync::StepScope(sync)->add(std::make_unique<Held>(sync, state_, std::move(value)));
            return;
        }
        const std::scoped_lock lock(state_->mutex);
        std::deque<Change>& changes = state_->changes;
        const std::uint64_t epoch = sync.epoch;
        if (!changes.empty() && changes.back().epoch == epoch) {
            changes.pop_back();
        } else if (changes.size() == most_changes) {
            changes.pop_front();
        }
        changes.push_back({epoch, std::move(value)});
    }

    /// Shows the changes made before that epoch began. The scene must be locked.
    void refresh(SceneSync& sync, std::uint64_t before_epoch) {
        state_->refresh(sync, before_epoch);
    }

    /// The scene must be locked.
    [[nodiscard]] const Value& shown() const { return state_->shown; }

private:
    struct Change {
        std::uint64_t epoch;
        Value value;
    };

    struct State {
        Value shown;
        std::mutex mutex;
        std::deque<Change> changes;

        void show(SceneSync& sync, Value value) {
            shown = std::move(value);
            ++sync.revision;
            ++sync.layout_revision;
        }

        void refresh(SceneSync& sync, std::uint64_t before_epoch) {
            const std::scoped_lock lock(mutex);
            for (; !changes.empty() && changes.front().epoch < before_epoch; changes.pop_front()) {
                show(sync, std::move(changes.front().value));
            }
        }
    };

    /// A change that is part of a step.
    class Held final : public Staged {
    public:
        Held(SceneSync& sync, std::shared_ptr<State> state, Value value)
            : Staged(state.get()),
              sync_(sync),
              state_(std::move(state)),
              value_(std::move(value)) {}

        void show() override {
            state_->refresh(sync_, epoch);
            state_->show(sync_, std::move(value_));
        }

    private:
        SceneSync& sync_;
        std::shared_ptr<State> state_;
        Value value_;
    };

    std::shared_ptr<State> state_ = std::make_shared<State>();
};

using LiveText = Live<std::string>;

}  // namespace lightwell::plot
