#include "plot/panel.hpp"

#include <algorithm>
#include <utility>

#include "plot/scene.hpp"

namespace lightwell::plot {

const std::shared_ptr<SceneSync>& Panel::sync() const {
    return scene_.sync();
}

void Panel::add(const std::shared_ptr<Layer2d>& layer) {
    const auto lock = edit();
    axes_.check(*layer);
    scene_.refresh(Freshness::latest);
    layers_.push_back(layer);
    try {
        (void)scene_.queue();
        axes_.add(*layer);
    } catch (...) {
        layers_.pop_back();
        throw;
    }
}

void Panel::preview(Layer2d& layer, const core::Queue& queue, std::span<const Input> inputs,
                    bool may_wait) {
    if (may_wait) {
        scene_.refresh(sync()->as_shown(Freshness::latest));
    }
    const Source::Pose pose(layer.source(), inputs, may_wait);
    if (layer.source().has_data()) {
        scene_.preview(queue, may_wait);
        return;
    }
    axes_.check(layer);
    layers_.emplace_back(std::shared_ptr<Layer>(), &layer);
    axes_.add(layer);
    const auto withdraw = [&] {
        axes_.remove_last();
        layers_.pop_back();
        ++sync()->layout_revision;
    };
    try {
        ++sync()->layout_revision;
        scene_.preview(queue, may_wait);
    } catch (...) {
        withdraw();
        throw;
    }
    withdraw();
}

std::int64_t Panel::next_series_color() const {
    const auto lock = sync()->hold();
    return series_count_;
}

std::int64_t Panel::claim_series_colors(std::int64_t count) {
    const auto lock = edit();
    return std::exchange(series_count_, series_count_ + count);
}

void Panel::clear() {
    axes_.clear();
    layers_.clear();
    captions_.annotations.clear();
    series_count_ = 0;
}

std::shared_ptr<Annotation> Panel::add_text(std::string text, const TextOptions& options) {
    auto annotation = std::make_shared<Annotation>(sync(), std::move(text), options);
    const auto lock = edit();
    captions_.annotations.push_back(annotation);
    return annotation;
}

bool Panel::has_color_bar() const {
    return std::any_of(layers_.begin(), layers_.end(),
                       [](const auto& layer) { return layer->color_mapping() != nullptr; });
}

std::uint64_t Panel::shape_stamp() const {
    std::uint64_t stamp = 0;
    for (const auto& layer : layers_) {
        for (const Operand& operand : layer->source().originals()) {
            stamp = stamp * 1000003 + operand.shape.rank();
            for (const std::int64_t extent : operand.shape) {
                stamp = stamp * 1000003 + extent;
            }
        }
    }
    return stamp;
}

bool Panel::lay_out(const Surface& frame, PanelLayout layout) {
    layout.has_color_bar = has_color_bar();
    layout.shapes = shape_stamp();
    return space().lay_out(frame, layout, captions_, layers_);
}

void Panel::aggregate(const Surface& frame) {
    if (space().area().empty()) {
        return;
    }
    for (const auto& layer : layers_) {
        layer->aggregate(frame);
    }
}

bool Panel::is_approximate() const {
    return !space().area().empty() &&
           std::any_of(layers_.begin(), layers_.end(),
                       [](const auto& layer) { return layer->is_approximate(); });
}

void Panel::shade(const Surface& frame) {
    if (space().area().empty()) {
        return;
    }
    Surface surface = frame;
    std::optional<ColorScale> scale;
    for (const auto& layer : layers_) {
        const std::optional<ColorScale> its_scale = layer->shade(surface);
        scale = its_scale ? its_scale : scale;
        surface.is_blank = false;
    }
    space().decorate(frame, scale);
}

}  // namespace lightwell::plot
