#include <lightwell/view/boxes.hpp>

#include <utility>

#include <lightwell/view/axes.hpp>

#include "plot/decor/font_typesetter.hpp"
#include "plot/layers/boxes/boxes_layer.hpp"
#include "plot/scene.hpp"

namespace lightwell {

Boxes Axes::boxes(const Detections& detections, const BoxesOptions& options) {
    auto layer = plot::make_layer<plot::BoxesLayer>(panel_, options);
    layer->set_typesetter(std::make_unique<plot::FontTypesetter>(panel_->scene().font()));
    layer->update(detections);
    if (!options.color && !detections.classes && options.names.empty()) {
        layer->set_series(panel_->claim_series_colors(1));
    }
    panel_->add(layer);
    return Boxes(std::move(layer));
}

Boxes::Boxes(std::shared_ptr<plot::BoxesLayer> layer) : Layer(layer), layer_(std::move(layer)) {}

void Boxes::update(const Detections& detections) {
    layer_->update(detections);
}

void Boxes::set_threshold(std::optional<double> threshold) {
    layer_->ask_for_threshold(threshold);
    layer_->sync().change(layer_, [=](plot::BoxesLayer& layer) { layer.set_threshold(threshold); });
}

}  // namespace lightwell
