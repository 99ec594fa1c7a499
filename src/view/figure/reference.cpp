#include <lightwell/view/reference.hpp>

#include <utility>

#include <lightwell/view/axes.hpp>

#include "plot/layers/reference/reference_layer.hpp"
#include "plot/panel.hpp"

namespace lightwell {
namespace {

using plot::ReferenceLayer;

std::shared_ptr<ReferenceLayer> add_reference(const std::shared_ptr<plot::Panel>& panel,
                                              const plot::ReferenceLooks& looks, Interval places) {
    auto layer = plot::make_layer<ReferenceLayer>(panel, looks);
    layer->check_places(places);
    layer->move_to(places);
    panel->add(layer);
    return layer;
}

void move_reference(const std::shared_ptr<ReferenceLayer>& layer, Interval places) {
    layer->source().require_not_removed();
    layer->check_places(places);
    layer->sync().change(layer, [places](ReferenceLayer& its) { its.move_to(places); });
}

plot::ReferenceLooks span_looks(plot::Lying lying, const ReferenceSpanOptions& options) {
    return {
        lying, true, {.color = options.color, .opacity = options.opacity, .label = options.label}};
}

}  // namespace

ReferenceLine Axes::hline(double y, const ReferenceLineOptions& options) {
    return ReferenceLine(add_reference(panel_, {plot::Lying::level, false, options}, {y, y}));
}

ReferenceLine Axes::vline(double x, const ReferenceLineOptions& options) {
    return ReferenceLine(add_reference(panel_, {plot::Lying::upright, false, options}, {x, x}));
}

ReferenceSpan Axes::hspan(double from, double to, const ReferenceSpanOptions& options) {
    return ReferenceSpan(
        add_reference(panel_, span_looks(plot::Lying::level, options), {from, to}));
}

ReferenceSpan Axes::vspan(double from, double to, const ReferenceSpanOptions& options) {
    return ReferenceSpan(
        add_reference(panel_, span_looks(plot::Lying::upright, options), {from, to}));
}

ReferenceLine::ReferenceLine(std::shared_ptr<ReferenceLayer> layer)
    : Layer(layer), layer_(std::move(layer)) {}

void ReferenceLine::update(double place) {
    move_reference(layer_, {place, place});
}

ReferenceSpan::ReferenceSpan(std::shared_ptr<ReferenceLayer> layer)
    : Layer(layer), layer_(std::move(layer)) {}

void ReferenceSpan::update(double from, double to) {
    move_reference(layer_, {from, to});
}

}  // namespace lightwell
