#include <lightwell/view/waterfall.hpp>

#include <utility>

#include <lightwell/view/axes.hpp>

#include "plot/layers/image/waterfall_layer.hpp"
#include "plot/panel.hpp"

namespace lightwell {

Waterfall Axes::waterfall(const WaterfallOptions& options) {
    auto layer = plot::make_layer<plot::WaterfallLayer>(panel_, options);
    panel_->add(layer);
    return Waterfall(std::move(layer));
}

Waterfall::Waterfall(std::shared_ptr<plot::WaterfallLayer> layer)
    : Layer(layer), layer_(std::move(layer)) {}

void Waterfall::append(const ArrayView& rows) {
    layer_->append(rows);
}

void Waterfall::set_colormap(const Colormap& colormap) {
    layer_->sync().change(layer_, [colormap](plot::WaterfallLayer& layer) {
        layer.color_mapping()->set_colormap(colormap);
    });
}

void Waterfall::set_range(std::optional<double> vmin, std::optional<double> vmax) {
    layer_->check_ends(vmin, vmax);
    layer_->sync().change(layer_, [vmin, vmax](plot::WaterfallLayer& layer) {
        layer.color_mapping()->set_range(vmin, vmax);
    });
}

}  // namespace lightwell
