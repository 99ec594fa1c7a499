#include <lightwell/view/arrows.hpp>

#include <utility>

#include <lightwell/view/axes.hpp>

#include "plot/layers/arrows/arrows_layer.hpp"
#include "plot/panel.hpp"
#include "view/figure/field_place.hpp"

namespace lightwell {

Arrows Axes::arrows(const ArrayView& u, const ArrayView& v, const ArrowsOptions& options) {
    view::check_field_place(*panel_, options.extent, "arrows");
    auto layer = plot::make_layer<plot::ArrowsLayer>(panel_, options);
    layer->update(u, v);
    panel_->add(layer);
    return Arrows(std::move(layer));
}

Arrows Axes::arrows(const ArrayView& vectors, const ArrowsOptions& options) {
    view::check_field_place(*panel_, options.extent, "arrows");
    auto layer = plot::make_layer<plot::ArrowsLayer>(panel_, options);
    layer->update(vectors);
    panel_->add(layer);
    return Arrows(std::move(layer));
}

Arrows::Arrows(std::shared_ptr<plot::ArrowsLayer> layer) : Layer(layer), layer_(std::move(layer)) {}

void Arrows::update(const ArrayView& u, const ArrayView& v) {
    layer_->update(u, v);
}

void Arrows::update(const ArrayView& vectors) {
    layer_->update(vectors);
}

}  // namespace lightwell
