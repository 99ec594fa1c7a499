#include <lightwell/view/keypoints.hpp>

#include <utility>

#include <lightwell/view/axes.hpp>

#include "plot/layers/skeleton/skeleton_layer.hpp"
#include "plot/panel.hpp"

namespace lightwell {

Keypoints Axes::keypoints(const ArrayView& xy, const KeypointsOptions& options) {
    auto layer = plot::make_layer<plot::SkeletonLayer>(panel_, options);
    layer->update_keypoints(xy, nullptr);
    panel_->add(layer);
    return Keypoints(std::move(layer));
}

Keypoints Axes::keypoints(const ArrayView& xy, const ArrayView& scores,
                          const KeypointsOptions& options) {
    auto layer = plot::make_layer<plot::SkeletonLayer>(panel_, options);
    layer->update_keypoints(xy, &scores);
    panel_->add(layer);
    return Keypoints(std::move(layer));
}

Keypoints::Keypoints(std::shared_ptr<plot::SkeletonLayer> layer)
    : Layer(layer), layer_(std::move(layer)) {}

void Keypoints::update(const ArrayView& xy) {
    layer_->update_keypoints(xy, nullptr);
}

void Keypoints::update(const ArrayView& xy, const ArrayView& scores) {
    layer_->update_keypoints(xy, &scores);
}

Segments Axes::segments(const ArrayView& ends, const SegmentsOptions& options) {
    auto layer = plot::make_layer<plot::SkeletonLayer>(panel_, options);
    layer->update_segments(ends);
    if (!options.color) {
        layer->set_series(panel_->claim_series_colors(1));
    }
    panel_->add(layer);
    return Segments(std::move(layer));
}

Segments::Segments(std::shared_ptr<plot::SkeletonLayer> layer)
    : Layer(layer), layer_(std::move(layer)) {}

void Segments::update(const ArrayView& ends) {
    layer_->update_segments(ends);
}

}  // namespace lightwell
