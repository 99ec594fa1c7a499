#include "plot/layers/arrows/streamlines_layer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/errors.hpp"
#include "core/trace.hpp"
#include "kernel/for_each_prepared.hpp"
#include "plot/layers/arrows/streamline_placement.hpp"

namespace lightwell::plot {
namespace {

template <class T>
T* room_for_streamlines(const core::Queue& queue, core::WorkMemory& memory, std::int64_t count) {
    memory.reserve(queue, count * std::int64_t{sizeof(T)});
    return memory.as<T>();
}

template <class T>
T* zeros_for_streamlines(const core::Queue& queue, core::WorkMemory& memory, std::int64_t count) {
    T* room = room_for_streamlines<T>(queue, memory, count);
    core::fill_zero(queue, memory.data(), count * std::int64_t{sizeof(T)});
    return room;
}

/// The pixels of the viewport that a field with these edges touches.
Rect pixels_of_field(const Viewport& viewport, const Limits& edges) {
    const auto within = [](double one, double other, double low, double high) {
        return std::pair(static_cast<int>(std::clamp(std::floor(std::min(one, other)), low, high)),
                         static_cast<int>(std::clamp(std::ceil(std::max(one, other)), low, high)));
    };
    const Rect& area = viewport.area;
    const auto [left, right] =
        within(viewport.pixel_x(edges.x.from), viewport.pixel_x(edges.x.to), area.x, area.right());
    const auto [top, bottom] =
        within(viewport.pixel_y(edges.y.from), viewport.pixel_y(edges.y.to), area.y, area.bottom());
    return {left, top, right - left, bottom - top};
}

/// The first turn is at `centre`, in pixels from the corner of `area`.
SeedLattice seeds_about(Point centre, const Rect& area, double spacing) {
    // Where lines are dense, each passes so many nodes that a few of them are enough.
    constexpr int enough_seeds = 8192;
    constexpr int tile = SeedLattice::tile;
    const auto split = [&](double place) {
        const double rest = std::fmod(place, tile * spacing) / spacing + tile;
        return std::pair(static_cast<int>(rest) % tile,
                         static_cast<float>((rest - std::floor(rest)) * spacing));
    };
    const auto tiles = [&](int pixels) { return static_cast<int>(pixels / spacing) / tile + 1; };
    const auto [column, x] = split(centre.x);
    const auto [row, y] = split(centre.y);
    const int all_tiles = tiles(area.width) * tiles(area.height);
    return {.corner = {x, y},
            .spacing = static_cast<float>(spacing),
            .phase = {column, row},
            .tiles_across = tiles(area.width),
            .tiles = all_tiles,
            .turns = std::clamp(enough_seeds / all_tiles, tile, tile * tile)};
}

}  // namespace

StreamlinesLayer::StreamlinesLayer(std::shared_ptr<SceneSync> sync,
                                   const StreamlinesOptions& options)
    : VectorLayer(std::move(sync), "streamlines", options), options_(options) {
    if (!(options.head_size >= 0 && options.head_size <= 10)) {
        core::fail(ErrorKind::invalid_argument,
                   "the head size of streamlines is from 0 to 10, not {}", options.head_size);
    }
}

double StreamlinesLayer::spacing(const Style& style, const Rect& area) const {
    constexpr double most_across = 512;  // This bounds the seeds, and so the memory.
    return std::max(
        {options_.spacing * style.scale, 4.0, std::max(area.width, area.height) / most_across});
}

double StreamlinesLayer::step(const Style& style, const Rect& area) const {
    return std::min(spacing(style, area) / 3, 8 * std::max<double>(style.scale, 1));
}

double StreamlinesLayer::cell_size(const Style& style, const Rect& area) const {
    return std::max(step(style, area) / 3, 2.0);
}

void StreamlinesLayer::aggregate(const Surface& surface) {
    VectorLayer::aggregate(surface);
    stamped_.update({source().version(), viewport(), surface.style.scale}, [&] {
        const core::TraceRange trace("place streamlines");
        area_ = cells().count() > 0 ? pixels_of_field(viewport(), edges()) : Rect{};
        if (!area_.empty()) {
            map_flow(surface.queue);
            stamp_lines(surface, place_lines(surface));
        }
    });
}

void StreamlinesLayer::map_flow(const core::Queue& queue) {
    const auto axis = [](const ArrowAxis& centres, int skipped) {
        return FlowAxis{static_cast<float>((skipped - centres.first) / centres.pitch),
                        static_cast<float>(1 / centres.pitch), centres.count};
    };
    auto* mapped = room_for_streamlines<Flow>(queue, flow_cells_, cells().count());
    kernel::for_each(queue, {cells().count()},
                     MapFlow{grid().vectors(), grid().magnitudes(), gains(), mapped});
    flow_ = {mapped, axis(cells().x.centres, area_.x - viewport().area.x),
             axis(cells().y.centres, area_.y - viewport().area.y)};
}

StreamlineChooser StreamlinesLayer::place_lines(const Surface& surface) {
    const core::Queue& queue = surface.queue;
    const auto [x, y] = edges();
    const Point centre{viewport().pixel_x(x.from) / 2 + viewport().pixel_x(x.to) / 2 - area_.x,
                       viewport().pixel_y(y.from) / 2 + viewport().pixel_y(y.to) / 2 - area_.y};
    const SeedLattice seeds = seeds_about(centre, area_, spacing(surface.style, viewport().area));
    const std::int64_t count = seeds.count();
    const StreamlineTracer tracer{
        .flow = flow_,
        .seeds = seeds,
        .size = {static_cast<float>(area_.width), static_cast<float>(area_.height)},
        .step = static_cast<float>(step(surface.style, viewport().area)),
        .points =
            room_for_streamlines<FlowPoint>(queue, points_, count * StreamlineTracer::line_points),
        .traced = room_for_streamlines<StreamlineSteps>(queue, traced_, count)};
    const StreamlineChooser chooser{tracer,
                                    zeros_for_streamlines<KeptStreamline>(queue, kept_, count)};
    place_streamlines(queue, chooser,
                      zeros_for_streamlines<std::uint32_t>(queue, words_, chooser.word_count()));
    return chooser;
}

void StreamlinesLayer::stamp_lines(const Surface& surface, const StreamlineChooser& placed) {
    const double scale = surface.style.scale;
    const double distance = placed.tracer.seeds.spacing;
    // Past these limits, shapes would only cover each other, and take long over it.
    const double width = std::min(options_.width * scale, distance);
    const double usual_head = std::min(5 * scale + 3 * width, 0.5 * distance + 1.5 * width);
    const double head = std::min({options_.head_size * usual_head, 3 * distance, 200 * scale});
    const std::int64_t words = std::int64_t{area_.width} * area_.height;
    mask_ = {zeros_for_streamlines<std::uint32_t>(surface.queue, coverage_, words), area_.width,
             area_.height};
    kernel::for_each(surface.queue, {StampStreamlines::lanes, placed.tracer.seeds.count()},
                     StampStreamlines{.tracer = placed.tracer,
                                      .kept = placed.kept,
                                      .mask = mask_,
                                      .half_width = static_cast<float>(width / 2),
                                      .head_length = static_cast<float>(head)});
}

std::optional<ColorScale> StreamlinesLayer::shade(const Surface& surface) {
    const core::TraceRange trace("draw streamlines");
    const std::optional<ColorScale> scale = color_scale(surface);
    if (!area_.empty()) {
        kernel::for_each_prepared(surface.queue, {area_.width, area_.height},
                                  PaintStreamlines{.canvas = surface.canvas.part(area_),
                                                   .mask = mask_,
                                                   .flow = flow_,
                                                   .speeds = grid().magnitudes(),
                                                   .colors = scale.value_or(ColorScale{}),
                                                   .color = color(surface.style),
                                                   .opacity = opacity()});
    }
    return scale;
}

void StreamlinesLayer::release() {
    for (core::WorkMemory* each : {&flow_cells_, &points_, &traced_, &kept_, &words_, &coverage_}) {
        *each = {};
    }
}

}  // namespace lightwell::plot
