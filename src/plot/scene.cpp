#include "plot/scene.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "core/trace.hpp"
#include "kernel/for_each.hpp"

namespace lightwell::plot {
namespace {

double length(Interval interval) {
    return std::abs(interval.to - interval.from);
}

void check_limits(const char* axis, const std::optional<Interval>& limits) {
    if (limits && !(std::isfinite(length(*limits)) && length(*limits) > 0)) {
        core::fail(ErrorKind::invalid_argument,
                   "the {} limits must be finite and differ, and they are {} and {}", axis,
                   limits->from, limits->to);
    }
}

template <class Visit>
void for_each_source(const std::vector<std::shared_ptr<Layer>>& layers, const Visit& visit) {
    for (const auto& layer : layers) {
        for (Source& source : layer->sources()) {
            visit(source);
        }
    }
}

}  // namespace

Size checked_size(std::int64_t width, std::int64_t height) {
    constexpr std::int64_t longest_side = 65535;
    constexpr std::int64_t most_pixels = std::int64_t{1} << 30;
    if (width < 1 || height < 1) {
        core::fail(ErrorKind::invalid_argument, "a picture of {}x{} has no pixels", width, height);
    }
    if (width > longest_side || height > longest_side || width * height > most_pixels) {
        core::fail(ErrorKind::too_large,
                   "a picture of {}x{} is past the limit of 65535 pixels a side and 2^30 in all; "
                   "give a smaller size",
                   width, height);
    }
    return {static_cast<int>(width), static_cast<int>(height)};
}

Scene::Scene(const FigureOptions& options) : size_(options.size), bare_(options.bare) {
    if (size_) {
        checked_size(size_->width, size_->height);
    }
    set_title(options.title);
}

void Scene::add(std::shared_ptr<Layer> layer) {
    layers_.push_back(std::move(layer));
    try {
        (void)queue();
    } catch (...) {
        layers_.pop_back();
        throw;
    }
}

void Scene::set_limits(std::optional<Interval> x, std::optional<Interval> y) {
    check_limits("x", x);
    check_limits("y", y);
    x_limits_ = x;
    y_limits_ = y;
    reset_view();
}

Limits Scene::home_limits() const {
    Limits fitted = layers_.empty() ? Limits{} : layers_.front()->bounds();
    for (const auto& layer : layers_) {
        fitted.x.to = std::max(fitted.x.to, layer->bounds().x.to);
        fitted.y.from = std::max(fitted.y.from, layer->bounds().y.from);
    }
    return {x_limits_.value_or(fitted.x), y_limits_.value_or(fitted.y)};
}

void Scene::pan(Point from, Point to) {
    if (drawn_area_.empty()) {
        return;
    }
    const Viewport view{drawn_area_, moved_view_.value_or(home_limits())};
    const double dx = view.data_at(from).x - view.data_at(to).x;
    const double dy = view.data_at(from).y - view.data_at(to).y;
    const auto [x, y] = view.limits;
    moved_view_ = {{x.from + dx, x.to + dx}, {y.from + dy, y.to + dy}};
}

void Scene::zoom(Point centre, double factor) {
    if (drawn_area_.empty()) {
        return;
    }
    constexpr double furthest_out = 16;
    const Limits home = home_limits();
    const Viewport view{drawn_area_, moved_view_.value_or(home)};
    const auto [x, y] = view.limits;
    // No closer than one element, and no further than where the data is still easy to find.
    const double shrink = std::clamp(1 / factor, std::min(1.0, 1 / std::max(length(x), length(y))),
                                     std::max(1.0, furthest_out * length(home.x) / length(x)));
    const auto about = [shrink](Interval interval, double fixed) {
        return Interval{fixed + (interval.from - fixed) * shrink,
                        fixed + (interval.to - fixed) * shrink};
    };
    const Point fixed = view.data_at(centre);
    moved_view_ = {about(x, fixed.x), about(y, fixed.y)};
}

Dims Scene::natural_size() const {
    if (size_) {
        return {size_->width, size_->height};
    }
    if (!bare_ || layers_.empty()) {
        return {960, 720};
    }
    const Dims resolution = layers_.front()->resolution();
    return {std::max<std::int64_t>(resolution[0], 1), std::max<std::int64_t>(resolution[1], 1)};
}

core::Queue Scene::queue() const {
    std::optional<core::Queue> found;
    bool is_borrowed = false;
    for_each_source(layers_, [&](const Source& source) {
        const core::Queue& queue = source.queue();
        if (found && !found->shares_memory_with(queue)) {
            core::fail(ErrorKind::invalid_argument,
                       "a figure's arrays must be on one device and in one CUDA context, and these "
                       "are on {} and {}",
                       to_string(found->device), to_string(queue.device));
        }
        if (!is_borrowed) {
            is_borrowed = source.is_borrowed();
            found = {queue.device, queue.context, is_borrowed ? queue.handle : nullptr};
        }
    });
    return found.value_or(core::Queue{});
}

bool Scene::borrows() const {
    bool any = false;
    for_each_source(layers_, [&](const Source& source) { any = any || source.is_borrowed(); });
    return any;
}

void Scene::draw(const core::Queue& queue, const Canvas& canvas, const FrameOptions& options) {
    const core::TraceRange trace("draw frame");
    timeline_->append(queue, [&] {
        for_each_source(layers_, [&](Source& source) { source.begin_frame(queue); });
        draw_layers(queue, canvas, options);
    });
    for_each_source(layers_, [&](const Source& source) { source.end_frame(queue, *timeline_); });
}

void Scene::draw_layers(const core::Queue& queue, const Canvas& canvas,
                        const FrameOptions& options) {
    DecorationRequest& request = decoration_request_;
    request.size = {canvas.width, canvas.height};
    request.style.scale = options.scale;
    request.limits = moved_view_.value_or(home_limits());
    request.resolution = layers_.empty() ? Dims{1, 1} : layers_.front()->resolution();
    request.has_color_bar = std::any_of(layers_.begin(), layers_.end(),
                                        [](const auto& layer) { return layer->has_color_bar(); });
    const std::optional<Rect> axes = bare_ ? std::nullopt : decoration_.lay_out(request);
    drawn_area_ = axes.value_or(canvas.bounds());

    const bool has_background = !bare_ || options.opaque;
    Surface surface{queue, canvas, {drawn_area_, request.limits}, has_background, !has_background};
    if (axes || layers_.empty() || !layers_.front()->covers(surface)) {
        kernel::for_each(queue, {canvas.width, canvas.height},
                         FillCanvas{canvas, has_background ? request.style.background : 0});
    }
    std::optional<ColorScale> scale;
    for (const auto& layer : layers_) {
        const std::optional<ColorScale> its_scale = layer->draw(surface);
        scale = its_scale ? its_scale : scale;
        surface.is_blank = false;
    }
    if (axes) {
        decoration_.draw(queue, canvas, scale);
    }
}

}  // namespace lightwell::plot
