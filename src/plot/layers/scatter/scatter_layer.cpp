#include "plot/layers/scatter/scatter_layer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "kernel/reduce.hpp"
#include "plot/data/probe.hpp"
#include "plot/xy/image_shape.hpp"

namespace lightwell::plot {
namespace {

enum Slot : std::uint8_t { x_slot, y_slot, size_slot, color_slot };

/// An array of shape (N,), or (N, channels), as one row.
Input input_of(const ArrayView& view) {
    const std::int64_t channels = view.shape.rank() == 2 ? view.shape[1] : 1;
    return {{static_cast<const std::byte*>(view.data),
             view.dtype,
             {1, view.shape[0], channels},
             {0, view.strides[0], view.strides[1]}},
            core::Queue::of(view)};
}

Input one_for_each(const char* name, const ArrayView& array, std::int64_t count) {
    const ArrayView view = core::checked(array);
    if (view.shape != Dims{count}) {
        core::fail(ErrorKind::invalid_argument,
                   "there are {} points, so {} must have shape ({},), and it has {}", count, name,
                   count, to_string(view.shape));
    }
    return input_of(view);
}

std::array<Input, 4> inputs_of(const Points& points) {
    const ArrayView x = core::checked(points.x);
    if (points.y ? x.shape.rank() != 1 : x.shape.rank() != 2 || x.shape[1] != 2) {
        core::fail(ErrorKind::invalid_argument,
                   "points need x and y of shape (N,), or one array of shape (N, 2), and {} has {}",
                   points.y ? "x" : "the array", to_string(x.shape));
    }
    const std::int64_t count = x.shape[0];
    std::array<Input, 4> inputs{input_of(x)};
    inputs[x_slot].operand.shape[2] = 1;
    inputs[y_slot] = points.y ? one_for_each("y", *points.y, count) : inputs[x_slot];
    if (!points.y && count > 0) {
        inputs[y_slot].operand.data += x.strides[1];
    }
    if (points.sizes) {
        inputs[size_slot] = one_for_each("sizes", *points.sizes, count);
    }
    if (points.values && points.colors) {
        core::fail(ErrorKind::invalid_argument, "points take values or colors, and not both");
    }
    if (points.values) {
        inputs[color_slot] = one_for_each("values", *points.values, count);
    }
    if (points.colors) {
        const ArrayView colors = core::checked(*points.colors);
        if (colors.shape != Dims{count, 3} && colors.shape != Dims{count, 4}) {
            core::fail(ErrorKind::invalid_argument,
                       "there are {0} points, so colors must have shape ({0}, 3) or ({0}, 4), and "
                       "it has {1}",
                       count, to_string(colors.shape));
        }
        inputs[color_slot] = input_of(colors);
    }
    return inputs;
}

}  // namespace

ScatterLayer::ScatterLayer(std::shared_ptr<SceneSync> sync, const ScatterOptions& options)
    : Layer2d(std::move(sync), options.copy),
      options_(options),
      colors_(options.colormap, options.vmin, options.vmax, Color{0, 0, 0, 0},
              {options.norm, options.linear_width}) {
    check_length("a marker's size", options.size, 1000);
    check_opacity(options.opacity);
    if (options.norm == Norm::equalize && !is_density()) {
        core::fail(ErrorKind::invalid_argument,
                   "the equalize norm is for a density, and these points are markers");
    }
}

void ScatterLayer::update(const Points& points) {
    if (is_density() && (points.sizes || points.values || points.colors)) {
        core::fail(ErrorKind::invalid_argument,
                   "a density only counts points: it takes no sizes, values or colors");
    }
    source().set(inputs_of(points));
}

Coordinates ScatterLayer::coordinates() const {
    return {source().raster(x_slot), source().raster(y_slot)};
}

void ScatterLayer::find_bounds(const core::Queue& queue, Scales scales, SharedBounds* bounds) {
    widen_bounds(queue, coordinates(), scales, bounds);
}

ColorMapping* ScatterLayer::color_mapping() {
    return is_density() || marker_colors({}).has_values() ? &colors_ : nullptr;
}

MarkerColors ScatterLayer::marker_colors(const Style& style) const {
    const Raster& array = source().raster(color_slot);
    return {.array = array,
            .color = options_.color ? pack(*options_.color) : style.series_color(series_),
            .opacity = static_cast<float>(options_.opacity),
            .byte_gain = 255 / full_brightness(array.dtype)};
}

void ScatterLayer::add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const {
    if (options_.label.empty()) {
        return;
    }
    const MarkerColors colors = marker_colors(style);
    const auto table = colors_.colormap().colors();
    const Pixel color = is_density() || colors.has_values()
                            ? pack(table[table.size() / 2])
                            : (colors.array.rows > 0 ? style.ink() : colors.color);
    entries.push_back({options_.label, with_opacity(color, options_.opacity),
                       is_density() ? LegendEntry::Symbol::box : LegendEntry::Symbol::marker});
}

Opacities ScatterLayer::opacities(const MarkerColors& colors) const {
    if (colors.array.rows == 0 || colors.opacity < 1) {
        const bool is_opaque = colors.alpha(colors.color) == 1;
        return {is_opaque, !is_opaque};
    }
    const auto table = colors_.colormap().colors();
    const auto is_translucent = [](Color color) { return color.alpha < 255; };
    return {true, colors.has_values() ? std::any_of(table.begin(), table.end(), is_translucent)
                                      : colors.array.channels == 4};
}

std::uint64_t ScatterLayer::coloring() {
    const std::pair range{colors_.vmin(), colors_.vmax()};
    if (range != last_range_ ||
        colors_.colormap().colors().data() != last_colormap_.colors().data()) {
        last_range_ = range;
        last_colormap_ = colors_.colormap();
        ++coloring_;
    }
    return coloring_;
}

void ScatterLayer::find_value_range(const core::Queue& queue) {
    ranged_.update(source().version(), [&] {
        const Raster values = source().raster(color_slot);
        kernel::reduce(
            queue, {values.columns},
            FindValueRange{
                {colors_.reset_found_range(queue)}, values, colors_.norm() == Norm::log});
    });
}

MarkerJob ScatterLayer::marker_job(const Surface& surface) {
    const Raster sizes = source().raster(size_slot);
    MarkerJob job{coordinates(),
                  sizes,
                  surface.style.scale * (sizes.rows > 0 ? 1 : options_.size),
                  marker_colors(surface.style),
                  {},
                  viewport()};
    job.opacities = opacities(job.colors);
    if (job.colors.has_values()) {
        job.colors.scale =
            colors_.scale(surface.queue, job.colors.array.dtype, surface.has_background);
    }
    return job;
}

void ScatterLayer::stamp_markers(const Surface& surface) {
    const bool has_values = color_mapping() != nullptr;
    if (has_values && colors_.follows_data()) {
        find_value_range(surface.queue);
    }
    const MarkerJob job = marker_job(surface);
    const Request request{source().version(), viewport(), job.size, job.opacities,
                          has_values && job.opacities.translucent ? coloring() : 0};
    aggregated_.update(request, [&] { markers_.stamp(surface.queue, job); });
    picker_.set_frame(viewport(), surface.style, job.size);
}

void ScatterLayer::aggregate(const Surface& surface) {
    if (!is_density()) {
        stamp_markers(surface);
        return;
    }
    aggregated_.update({source().version(), viewport()}, [&] {
        counter_.run(surface.queue, coordinates(), Bins(viewport()), Tallying::exact);
    });
}

std::optional<ColorScale> ScatterLayer::shade(const Surface& surface) {
    if (is_density()) {
        return density_.shade(surface, viewport(), counter_.counts(), colors_, options_.opacity);
    }
    const MarkerJob job = marker_job(surface);
    markers_.shade(surface, job);
    return job.colors.has_values() ? std::optional(job.colors.scale) : std::nullopt;
}

std::string ScatterLayer::probe_count(const core::Queue& queue, Point at) const {
    const bool is_counted = aggregated_.key() && counter_.is_on(queue);
    const int cell = is_counted ? Bins(aggregated_.key()->viewport).cell_of(at) : -1;
    if (cell < 0) {
        return {};
    }
    const Counts& counts = counter_.counts();
    std::uint64_t count = 0;
    if (counts.wide != nullptr) {
        core::download(queue, &count, counts.wide + cell, 8);
    } else {
        std::uint32_t narrow = 0;
        core::download(queue, &narrow, counts.narrow + cell, 4);
        count = narrow;
    }
    return count == 0 ? "" : fmt::format("{} point{}", count, count == 1 ? "" : "s");
}

std::string ScatterLayer::probe(const core::Queue& queue, Point at) const {
    if (is_density()) {
        return probe_count(queue, at);
    }
    const std::optional<Picker::Hit> hit = picker_.pick(queue, coordinates(), at);
    if (!hit) {
        return {};
    }
    const auto text = [&](Slot slot) {
        return element_text(queue, source().raster(slot), 0, hit->sample);
    };
    return fmt::format("[{}] = ({}, {}){}", hit->sample, text(x_slot), text(y_slot),
                       source().raster(color_slot).empty() ? "" : ": " + text(color_slot));
}

}  // namespace lightwell::plot
