#include <lightwell/view/masks.hpp>

#include <utility>

#include <lightwell/view/axes.hpp>

#include "plot/layers/masks/masks_layer.hpp"
#include "plot/panel.hpp"

namespace lightwell {
namespace {

auto masks_layer_for(const std::shared_ptr<plot::Panel>& panel, const ArrayView& first,
                     const MasksOptions& options) {
    return plot::make_layer<plot::MasksLayer>(panel, plot::MasksLayer::Start{options, first.shape});
}

}  // namespace

Masks Axes::masks(const ArrayView& masks, const MasksOptions& options) {
    auto layer = masks_layer_for(panel_, masks, options);
    layer->update(masks, nullptr);
    panel_->add(layer);
    return Masks(std::move(layer));
}

Masks Axes::masks(const ArrayView& masks, const ArrayView& classes, const MasksOptions& options) {
    auto layer = masks_layer_for(panel_, masks, options);
    layer->update(masks, &classes);
    panel_->add(layer);
    return Masks(std::move(layer));
}

Masks::Masks(std::shared_ptr<plot::MasksLayer> layer) : Layer(layer), layer_(std::move(layer)) {}

void Masks::update(const ArrayView& masks) {
    layer_->update(masks, nullptr);
}

void Masks::update(const ArrayView& masks, const ArrayView& classes) {
    layer_->update(masks, &classes);
}

}  // namespace lightwell
