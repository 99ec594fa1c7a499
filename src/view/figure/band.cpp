#include <lightwell/view/band.hpp>

#include <utility>

#include <lightwell/view/axes.hpp>

#include "plot/layers/band/band_layer.hpp"
#include "plot/panel.hpp"

namespace lightwell {
namespace {

std::shared_ptr<plot::BandLayer> add_band(const std::shared_ptr<plot::Panel>& panel,
                                          const ArrayView* x, const ArrayView& low,
                                          const ArrayView& high, const BandOptions& options) {
    auto layer = plot::make_layer<plot::BandLayer>(panel, options);
    layer->update(x, low, high);
    if (!options.color) {
        layer->set_series(panel->claim_band_color());
    }
    panel->add(layer);
    return layer;
}

}  // namespace

Band Axes::band(const ArrayView& low, const ArrayView& high, const BandOptions& options) {
    return Band(add_band(panel_, nullptr, low, high, options));
}

Band Axes::band(const ArrayView& x, const ArrayView& low, const ArrayView& high,
                const BandOptions& options) {
    return Band(add_band(panel_, &x, low, high, options));
}

Band::Band(std::shared_ptr<plot::BandLayer> layer) : Layer(layer), layer_(std::move(layer)) {}

void Band::update(const ArrayView& low, const ArrayView& high) {
    layer_->update(nullptr, low, high);
}

void Band::update(const ArrayView& x, const ArrayView& low, const ArrayView& high) {
    layer_->update(&x, low, high);
}

}  // namespace lightwell
