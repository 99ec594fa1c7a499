#include <lightwell/view/images.hpp>

#include <utility>

#include <lightwell/view/axes.hpp>

#include "plot/decor/cell_labeller.hpp"
#include "plot/layers/image/batch_layer.hpp"
#include "plot/scene.hpp"

namespace lightwell {

Images Axes::images(const ArrayView& batch, const ImagesOptions& options,
                    const ImageLabels& labels) {
    auto layer = plot::make_layer<plot::BatchLayer>(panel_, options);
    layer->set_label_writer(std::make_unique<plot::CellLabeller>(panel_->scene().font()));
    layer->update(batch, labels);
    panel_->add(layer);
    return Images(std::move(layer));
}

Images::Images(std::shared_ptr<plot::BatchLayer> layer) : Layer(layer), layer_(std::move(layer)) {}

void Images::update(const ArrayView& batch, const ImageLabels& labels) {
    layer_->update(batch, labels);
}

void Images::set_colormap(const Colormap& colormap) {
    layer_->sync().change(layer_, [=](plot::BatchLayer& layer) { layer.set_colormap(colormap); });
}

void Images::set_range(std::optional<double> vmin, std::optional<double> vmax) {
    layer_->ask_for_range(vmin, vmax);
    layer_->sync().change(layer_, [=](plot::BatchLayer& layer) { layer.set_range(vmin, vmax); });
}

std::optional<Interval> Images::range() const {
    return layer_->fetch_range();
}

}  // namespace lightwell
