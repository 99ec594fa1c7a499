#include "plot/panel.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "kernel/bundle.hpp"
#include "plot/scene.hpp"

namespace lightwell::plot {

const std::shared_ptr<SceneSync>& Panel::sync() const {
    return scene_.sync();
}

void Panel::add(const std::shared_ptr<Layer2d>& layer) {
    const auto lock = sync()->hold();
    axes_.check(*layer);
    scene_.refresh(Freshness::latest);
    for (const Panel& panel : scene_.panels()) {
        for (const auto& other : panel.roster().listed()) {
            if (other->presence.is_wanted) {
                require_one_gpu(other->source().queue(), layer->source().queue());
            }
        }
    }
    // Layers that have been cleared away must not stand in the way of those on another GPU.
    for (Panel& panel : scene_.panels()) {
        const auto is_foreign = [&](const auto& old) {
            return !can_be_drawn_together(old->source().queue(), layer->source().queue());
        };
        if (panel.roster_.lingers() && std::ranges::any_of(panel.roster_.present(), is_foreign)) {
            panel.roster_.publish();
        }
    }
    roster_.add(layer);
}

void Panel::preview(Layer2d& layer, const core::Queue& queue, std::span<const Input> inputs,
                    bool may_wait) {
    std::optional<Roster::Rehearsal> rehearsal;
    if (!layer.source().has_data()) {
        axes_.check(layer);
    }
    if (may_wait) {
        scene_.refresh(sync()->as_shown(Freshness::latest));
    }
    const Source::Pose pose(layer.source(), inputs, may_wait);
    if (may_wait) {
        rehearsal.emplace(roster_, layer);
    }
    if (may_wait && !queue.is_cuda() && axes_.needs_bounds() && scene_.queue().is_cuda()) {
        bound_beside_gpu();
    }
    scene_.preview(queue, may_wait);
}

/// Finds the limits for a digest on the host, and waits for the GPU only if they depend on it.
void Panel::bound_beside_gpu() {
    const core::Queue gpu = scene_.queue();
    if (!std::ranges::all_of(
            layers_, [&](const auto& layer) { return HostPicture::is_needed(*layer, gpu); })) {
        scene_.fetch_bounds();
        return;
    }
    SharedBounds found{};
    axes_.find_bounds({}, &found);
    axes_.set_bounds(found);
}

std::int64_t Panel::next_series_color() const {
    const auto lock = sync()->hold();
    return series_count_;
}

std::int64_t Panel::claim_series_colors(std::int64_t count) {
    const auto lock = edit();
    return std::exchange(series_count_, series_count_ + count);
}

void Panel::set_part_of_title(std::string& part, std::string text) {
    sync()->viewers.require_own_process();
    const std::scoped_lock lock(title_mutex_);
    part = std::move(text);
    const bool has_both = !title_.empty() && !subtitle_.empty();
    captions_.title.set(*sync(), title_ + (has_both ? " · " : "") + subtitle_);
}

void Panel::clear() {
    const auto lock = sync()->hold();
    roster_.clear();
    series_count_ = 0;
    band_count_ = 0;
}

void Panel::set_scales(Scales scales) {
    const auto lock = edit();
    const bool is_in_step = sync()->steps.is_open_on_this_thread();
    if (!is_in_step && sync()->steps.waiting_changes() > 0) {
        sync()->steps.show_all();
    }
    std::vector<const Layer2d*> wanted;
    for (const auto& layer : roster_.listed()) {
        if (layer->presence.is_wanted) {
            wanted.push_back(layer.get());
        }
    }
    axes_.expect_scales(scales, wanted);
    const auto apply = [scales](Panel& panel) {
        try {
            if (panel.roster_.lingers() && !panel.axes_.has_scales(scales)) {
                panel.roster_.publish();
            }
            panel.axes_.set_scales(scales);
        } catch (...) {
            panel.axes_.expect_own_scales();
            throw;
        }
    };
    if (is_in_step) {
        roster_.change_panel([this, apply] { apply(*this); });
    } else {
        apply(*this);
    }
}

std::shared_ptr<Annotation> Panel::add_text(std::string text, const TextOptions& options) {
    auto annotation = std::make_shared<Annotation>(sync(), std::move(text), options);
    const auto lock = sync()->hold();
    roster_.add(annotation);
    return annotation;
}

Layer* Panel::keyed_layer() const {
    Layer* last = nullptr;
    for (const auto& layer : layers_) {
        last = layer->color_mapping() != nullptr ? layer.get() : last;
    }
    return last;
}

const ColorWheel* Panel::color_wheel() const {
    const ColorWheel* last = nullptr;
    for (const auto& layer : layers_) {
        last = layer->color_wheel() != nullptr ? layer->color_wheel() : last;
    }
    return captions_.color_bar != ColorBarMode::none ? last : nullptr;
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
    layout.has_color_bar = keyed_layer() != nullptr;
    layout.shapes = shape_stamp();
    return space().lay_out(frame, layout, captions_, layers_);
}

void Panel::aggregate(const Surface& frame) {
    if (space().area().empty()) {
        return;
    }
    auto earlier = std::exchange(host_pictures_, {});
    for (const auto& layer : layers_) {
        if (HostPicture::is_needed(*layer, frame.queue)) {
            host_pictures_.insert(earlier.extract(layer.get()));
            host_pictures_[layer.get()].aggregate(*layer, frame);
        } else {
            layer->aggregate(frame);
        }
    }
}

bool Panel::is_approximate() const {
    return !space().area().empty() &&
           std::any_of(layers_.begin(), layers_.end(),
                       [](const auto& layer) { return layer->is_approximate(); });
}

std::optional<ColorScale> Panel::shade(Layer& layer, const Surface& surface) {
    const auto picture = host_pictures_.find(&layer);
    return picture != host_pictures_.end() ? picture->second.shade(layer, surface, space().area())
                                           : layer.shade(surface);
}

void Panel::shade(const Surface& frame) {
    if (space().area().empty()) {
        return;
    }
    Surface surface = frame;
    std::optional<ColorScale> scale;
    for (const auto& layer : layers_) {
        if (layer != layers_.front() && frame.bundle != nullptr) {
            frame.bundle->run();
        }
        space().draw_under(frame, *layer);
        const std::optional<ColorScale> its_scale = shade(*layer, surface);
        scale = its_scale ? its_scale : scale;
        surface.scale_below = scale ? &*scale : nullptr;
        surface.is_blank = false;
    }
    space().decorate(frame, scale);
}

}  // namespace lightwell::plot
