#include <lightwell/view/image.hpp>

#include <utility>

#include "plot/image/image_layer.hpp"

namespace lightwell {

Image::Image(std::shared_ptr<plot::ImageLayer> layer) : layer_(std::move(layer)) {}

void Image::update(const ArrayView& array) {
    layer_->update(array);
}

void Image::set_colormap(const Colormap& colormap) {
    layer_->set_colormap(colormap);
}

void Image::set_range(std::optional<double> vmin, std::optional<double> vmax) {
    layer_->set_range(vmin, vmax);
}

void Image::set_reduction(Reduction reduction) {
    layer_->set_reduction(reduction);
}

}  // namespace lightwell
