#include <lightwell/view/contour.hpp>

#include <utility>

#include <lightwell/view/axes.hpp>

#include "plot/layers/contour/contour_layer.hpp"
#include "plot/panel.hpp"
#include "view/figure/field_place.hpp"

namespace lightwell {

Contour Axes::contour(const ArrayView& field, const ContourOptions& options) {
    view::check_field_place(*panel_, options.extent, "contours");
    auto layer = plot::make_layer<plot::ContourLayer>(panel_, options);
    layer->update(field);
    panel_->add(layer);
    return Contour(std::move(layer));
}

Contour::Contour(std::shared_ptr<plot::ContourLayer> layer)
    : Layer(layer), layer_(std::move(layer)) {}

void Contour::update(const ArrayView& field) {
    layer_->update(field);
}

void Contour::set_levels(const ContourLevels& levels) {
    layer_->sync().change(layer_, [checked = plot::checked_levels(levels)](
                                      plot::ContourLayer& layer) { layer.set_levels(checked); });
}

std::vector<double> Contour::levels() const {
    return layer_->fetch_levels();
}

}  // namespace lightwell
