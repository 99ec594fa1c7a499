// Images of a camera's frames whose planes lie apart.

#include <utility>
#include <vector>

#include <lightwell/view/axes.hpp>

#include "plot/layers/image/image_layer.hpp"
#include "plot/panel.hpp"

namespace lightwell {
namespace {

std::vector<ArrayView> list_planes(const Planes& planes) {
    std::vector views{planes.y, planes.u};
    if (planes.v) {
        views.push_back(*planes.v);
    }
    return views;
}

}  // namespace

Image Axes::image_planes(const Planes& planes, const ImageOptions& options) {
    auto layer = plot::make_layer<plot::ImageLayer>(panel_, options);
    layer->update(list_planes(planes));
    panel_->add(layer);
    return Image(std::move(layer));
}

void Image::update_planes(const Planes& planes) {
    layer_->update(list_planes(planes));
}

}  // namespace lightwell
