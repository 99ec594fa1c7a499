#include "plot/layers/arrows/arrows_layer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/errors.hpp"
#include "core/trace.hpp"
#include "kernel/for_each.hpp"

namespace lightwell::plot {

ArrowsLayer::ArrowsLayer(std::shared_ptr<SceneSync> sync, const ArrowsOptions& options)
    : VectorLayer(std::move(sync), "arrows", options), options_(options) {
    if (const double scale = options.scale.value_or(1); !(scale > 0 && std::isfinite(scale))) {
        core::fail(ErrorKind::invalid_argument,
                   "the scale of arrows must be positive and finite, and it is {}", scale);
    }
}

double ArrowsLayer::cell_size(const Style& style, const Rect& /*area*/) const {
    return std::max(options_.spacing * style.scale, 4.0);
}

std::optional<ColorScale> ArrowsLayer::shade(const Surface& surface) {
    const core::TraceRange trace("draw arrows");
    const core::Queue& queue = surface.queue;
    const Rect& area = viewport().area;
    const std::optional<ColorScale> scale = color_scale(surface);
    const std::int64_t count = cells().count();
    if (count == 0) {
        return scale;
    }
    const double least = cell_size(surface.style, area);
    const double pitch =
        std::clamp(std::min(std::abs(cells().x.centres.pitch), std::abs(cells().y.centres.pitch)),
                   least, 4 * least);
    const double fitting = std::min(0.95 * pitch, pitch - 1);
    arrows_.reserve(queue, count * std::int64_t{sizeof(Arrow)});
    kernel::for_each(queue, {count},
                     ShapeArrows{.vectors = grid().vectors(),
                                 .range = grid().magnitudes(),
                                 .gain_x = gains().x,
                                 .gain_y = gains().y,
                                 .scale = options_.scale.value_or(0),
                                 .length = options_.scale ? pitch : fitting,
                                 .longest = 2 * pitch,
                                 .width = options_.width * surface.style.scale,
                                 .colors = scale.value_or(ColorScale{}),
                                 .color = color(surface.style),
                                 .opacity = opacity(),
                                 .arrows = arrows_.as<Arrow>()});
    kernel::for_each(queue, {area.width, area.height},
                     PaintArrows{surface.canvas.part(area), cells().x.centres, cells().y.centres,
                                 options_.scale ? 1 : 0, arrows_.as<Arrow>()});
    return scale;
}

}  // namespace lightwell::plot
