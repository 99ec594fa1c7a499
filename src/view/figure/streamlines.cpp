#include <lightwell/view/streamlines.hpp>

#include <utility>

#include <lightwell/view/axes.hpp>

#include "plot/layers/arrows/streamlines_layer.hpp"
#include "plot/panel.hpp"
#include "view/figure/field_place.hpp"

namespace lightwell {

Streamlines Axes::streamlines(const ArrayView& u, const ArrayView& v,
                              const StreamlinesOptions& options) {
    view::check_field_place(*panel_, options.extent, "streamlines");
    auto layer = plot::make_layer<plot::StreamlinesLayer>(panel_, options);
    layer->update(u, v);
    panel_->add(layer);
    return Streamlines(std::move(layer));
}

Streamlines Axes::streamlines(const ArrayView& vectors, const StreamlinesOptions& options) {
    view::check_field_place(*panel_, options.extent, "streamlines");
    auto layer = plot::make_layer<plot::StreamlinesLayer>(panel_, options);
    layer->update(vectors);
    panel_->add(layer);
    return Streamlines(std::move(layer));
}

Streamlines::Streamlines(std::shared_ptr<plot::StreamlinesLayer> layer)
    : Layer(layer), layer_(std::move(layer)) {}

void Streamlines::update(const ArrayView& u, const ArrayView& v) {
    layer_->update(u, v);
}

void Streamlines::update(const ArrayView& vectors) {
    layer_->update(vectors);
}

}  // namespace lightwell
