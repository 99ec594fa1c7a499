#include <lightwell/view/image.hpp>

#include <utility>

#include <lightwell/view/axes.hpp>

#include "plot/layers/image/image_layer.hpp"
#include "plot/panel.hpp"

namespace lightwell {

Image Axes::image(const ArrayView& array, const ImageOptions& options) {
    auto layer = std::make_shared<plot::ImageLayer>(panel_->sync(), options);
    layer->update(array);
    panel_->add(layer);
    return Image(std::move(layer));
}

Image::Image(std::shared_ptr<plot::ImageLayer> layer) : layer_(std::move(layer)) {}

void Image::update(const ArrayView& array) {
    layer_->update(array);
}

void Image::set_colormap(const Colormap& colormap) {
    const auto lock = layer_->edit();
    layer_->set_colormap(colormap);
}

void Image::set_range(std::optional<double> vmin, std::optional<double> vmax) {
    const auto lock = layer_->edit();
    layer_->set_range(vmin, vmax);
}

void Image::set_reduction(Reduction reduction) {
    const auto lock = layer_->edit();
    layer_->set_reduction(reduction);
}

std::optional<Interval> Image::range() const {
    return layer_->fetch_range();
}

}  // namespace lightwell
