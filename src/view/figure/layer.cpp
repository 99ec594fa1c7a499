#include <lightwell/view/layer.hpp>

#include <optional>
#include <utility>

#include "plot/layer.hpp"

namespace lightwell {

Layer::Layer(std::shared_ptr<plot::Layer> layer) : any_layer_(std::move(layer)) {}

void Layer::remove() {
    plot::SceneSync& sync = any_layer_->sync();
    // Steps that wait may have some of its memory, so it gets in line behind them.
    std::optional<plot::SceneSync::StepScope> step;
    if (sync.steps.oldest_epoch()) {
        step.emplace(sync);
    }
    sync.change(any_layer_, [](plot::Layer& layer) {
        layer.presence.leave();
        layer.release();
        layer.source().release();
    });
    any_layer_->presence.is_wanted = false;
    any_layer_->source().mark_removed();
    if (any_layer_->source().keeping() == plot::Keeping::borrowed) {
        sync.hand_back_arrays();
    }
}

void Layer::set_visible(bool is_visible) {
    plot::set_visible(any_layer_->sync(), {any_layer_, &any_layer_->presence}, is_visible);
}

bool Layer::is_visible() const {
    return any_layer_->presence.will_be_seen();
}

}  // namespace lightwell
