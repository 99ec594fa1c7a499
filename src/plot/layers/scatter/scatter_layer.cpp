#include "plot/layers/scatter/scatter_layer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/errors.hpp"
#include "kernel/reduce.hpp"
#include "plot/color/class_colors.hpp"
#include "plot/layers/scatter/point_coloring.hpp"
#include "plot/layers/scatter/point_inputs.hpp"
#include "plot/xy/image_shape.hpp"

namespace lightwell::plot {
namespace {

ScatterRequest request_of(const MarkerJob& job, const Coloring& coloring) {
    const bool mixes_colors = job.colors.has_values() && job.opacities.translucent;
    return {job.viewport,
            job.size,
            job.opacities,
            mixes_colors ? std::optional(coloring) : std::nullopt,
            job.colors.has_values() && shows_bad_values(coloring.colormap),
            mixes_colors && job.colors.are_classes ? job.colors.color : 0};
}

}  // namespace

ScatterLayer::ScatterLayer(std::shared_ptr<SceneSync> sync, const ScatterOptions& options)
    : Layer2d(std::move(sync), keeping_of(options.copy, options.picture_only)),
      options_(options),
      colors_(color_mapping_of(options)) {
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
    if (has_classes() && !points.values) {
        core::fail(ErrorKind::invalid_argument,
                   "points with classes need each one's index into them: values, or c in Python, "
                   "of shape (N,)");
    }
    source().set(inputs_of(points));
}

void ScatterLayer::check_range(std::optional<double> vmin, std::optional<double> vmax) const {
    if (has_classes()) {
        refuse_range_of_classes();
    }
    plot::check_range(vmin, vmax, options_.norm);
}

void ScatterLayer::set_colormap(const Colormap& colormap) {
    if (shows_bad_values(colormap) != shows_bad_values(colors_.colormap())) {
        source().count_as_changed();
    }
    colors_.set_colormap(has_classes() ? class_colors(colormap, options_.classes.size())
                                       : colormap);
}

Hiding ScatterLayer::hiding(const Arrays& arrays, const Colormap& colormap) const {
    const Raster& colors = arrays[color_slot];
    const bool has_values = colors.channels == 1;
    // Integers are never NaN, and need not be read for that.
    const bool needs_positive = has_values && options_.norm == Norm::log;
    const bool may_hide = needs_positive || kernel::is_floating_dtype(colors.dtype);
    return {arrays[size_slot],
            may_hide && !(has_values && shows_bad_values(colormap)) ? colors : Raster{},
            needs_positive};
}

void ScatterLayer::find_range_of(const core::Queue& queue, const Arrays& arrays, Scales scales,
                                 ColorMapping& colors) const {
    const ShownPoints points{{arrays[x_slot], arrays[y_slot]},
                             scales,
                             {arrays[size_slot], arrays[color_slot], options_.norm == Norm::log}};
    const kernel::Grid grid{arrays[color_slot].columns};
    SharedRange* range = colors.reset_found_range(queue);
    if (points.fit_float()) {
        kernel::reduce(queue, grid, FindValueRange<float>{points, range});
    } else {
        kernel::reduce(queue, grid, FindValueRange<double>{points, range});
    }
}

void ScatterLayer::digest_markers(const core::Queue& queue, const Arrays& arrays, const Plan& plan,
                                  const Coloring& coloring, ScatterDigest& digest) const {
    MarkerJob job = marker_job(arrays, plan.viewport, plan.style, coloring.colormap);
    if (job.colors.has_values()) {
        if (!digest.colors || Coloring::of(*digest.colors) != coloring) {
            digest.colors.emplace(coloring.colormap, coloring.vmin, coloring.vmax, std::nullopt,
                                  Spacing{options_.norm, options_.linear_width});
        }
        if (!has_classes()) {
            find_range_of(queue, arrays, plan.viewport.scales, *digest.colors);
        }
        job.colors.scale = digest.colors->scale(queue, job.colors.array.dtype, false);
    }
    digest.request = request_of(job, coloring);
    if (!plan.viewport.area.empty()) {
        digest.markers.stamp(queue, job);
        digest.markers.detach_colors(queue, job);
    }
}

Digesting ScatterLayer::digesting(const Plan& plan) const {
    return [this, plan, coloring = Coloring::of(colors_)](
               const core::Queue& queue, std::span<const Input> inputs, Parcel& parcel) {
        Arrays arrays;
        std::ranges::transform(inputs, arrays.begin(),
                               [](const Input& input) { return raster_of(input.operand); });
        const Coordinates points{arrays[x_slot], arrays[y_slot]};
        auto& digest = parcel.digest_as<ScatterDigest>();
        digest.request = {plan.viewport};
        if (!is_density()) {
            digest_markers(queue, arrays, plan, coloring, digest);
        } else if (!plan.viewport.area.empty()) {
            digest.counter.run(queue, points, Bins(plan.viewport), Tallying::exact);
        }
        digest.bounds.find(queue, points, plan, hiding(arrays, coloring.colormap));
        digest.take_sample(queue, inputs, parcel.arrays);
    };
}

ScatterLayer::Arrays ScatterLayer::arrays() const {
    Arrays all;
    std::ranges::transform(source().operands(), all.begin(), raster_of);
    return all;
}

Coordinates ScatterLayer::coordinates() const {
    return {source().raster(x_slot), source().raster(y_slot)};
}

void ScatterLayer::find_bounds(const core::Queue& queue, Scales scales, SharedBounds* bounds) {
    const auto* digest = source().digest<ScatterDigest>();
    if (digest == nullptr || !digest->bounds.widen(queue, scales, bounds)) {
        widen_bounds(queue, {coordinates(), scales, hiding(arrays(), colors_.colormap())}, bounds);
    }
}

ColorMapping* ScatterLayer::color_mapping() {
    const bool has_values = marker_colors(source().raster(color_slot), {}).has_values();
    return is_density() || (has_values && !has_classes()) ? &colors_ : nullptr;
}

bool ScatterLayer::can_share_range() const {
    return is_density()
               ? colors_.norm() != Norm::equalize
               : !opacities_of(marker_colors(source().raster(color_slot), {}), colors_.colormap())
                      .translucent;
}

MarkerColors ScatterLayer::marker_colors(const Raster& array, const Style& style) const {
    // Grey would pass for one of the classes.
    const Pixel classless =
        style.theme == Theme::light ? pack(0, 0, 0, 255) : pack(255, 255, 255, 255);
    const Pixel usual = has_classes() ? classless : style.series_color(series_);
    return {.array = array,
            .color = options_.color ? pack(*options_.color) : usual,
            .opacity = static_cast<float>(options_.opacity),
            .byte_gain = 255 / full_brightness(array.dtype),
            .may_be_nan = kernel::is_floating_dtype(array.dtype),
            .is_narrow = kernel::fits_float(array.dtype),
            .are_classes = has_classes()};
}

void ScatterLayer::add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const {
    const auto add = [&](const std::string& label, Pixel color) {
        if (!label.empty()) {
            entries.push_back(
                {label, with_opacity(color, options_.opacity),
                 is_density() ? LegendEntry::Symbol::box : LegendEntry::Symbol::marker});
        }
    };
    const auto table = colors_.colormap().colors();
    for (std::size_t index = 0; index < options_.classes.size(); ++index) {
        add(options_.classes[index], pack(table[index]));
    }
    const MarkerColors colors = marker_colors(source().raster(color_slot), style);
    if (has_classes()) {
        add(options_.label, colors.color);
    } else if (is_density() || colors.has_values()) {
        add(options_.label, pack(table[table.size() / 2]));
    } else {
        add(options_.label, colors.array.rows > 0 ? style.ink() : colors.color);
    }
}

void ScatterLayer::find_value_range(const core::Queue& queue) {
    ranged_.update({source().version(), viewport().scales}, [&] {
        if (const auto* digest = source().digest<ScatterDigest>()) {
            colors_.copy_found_range(queue, digest->colors->found_range());
        } else {
            find_range_of(queue, arrays(), viewport().scales, colors_);
        }
    });
}

MarkerJob ScatterLayer::marker_job(const Arrays& arrays, const Viewport& viewport,
                                   const Style& style, const Colormap& colormap) const {
    const Raster& sizes = arrays[size_slot];
    const MarkerColors colors = marker_colors(arrays[color_slot], style);
    return {{arrays[x_slot], arrays[y_slot]},
            sizes,
            style.scale * (sizes.rows > 0 ? 1 : options_.size),
            colors,
            opacities_of(colors, colormap),
            viewport};
}

MarkerJob ScatterLayer::marker_job(const Surface& surface) {
    MarkerJob job = marker_job(arrays(), viewport(), surface.style, colors_.colormap());
    if (job.colors.has_values()) {
        job.colors.scale = colors_.scale(surface.queue, job.colors.array.dtype, false);
        // Markers have no deep colours, so their bar has none.
        job.colors.scale.is_stepped = true;
    }
    return job;
}

const ScatterDigest* ScatterLayer::digest_for(const ScatterRequest& request) {
    const auto* digest = source().digest<ScatterDigest>();
    set_approximate(digest != nullptr && digest->request != request);
    return is_approximate() ? nullptr : digest;
}

void ScatterLayer::stamp_markers(const Surface& surface) {
    if (color_mapping() != nullptr && colors_.follows_data()) {
        find_value_range(surface.queue);
    }
    const MarkerJob job = marker_job(surface);
    if (const Raster& colors = job.colors.array; colors.channels > 1) {
        clip_watch_.look(surface.queue, colors, source().version(),
                         {.dtype = colors.dtype,
                          .white = full_brightness(colors.dtype),
                          .advice = "scale the array, as vmin and vmax are for values"});
    }
    const ScatterRequest request = request_of(job, Coloring::of(colors_));
    picker_.set_frame(viewport(), surface.style, job.size);
    if (const ScatterDigest* digest = digest_for(request)) {
        stamped_ = &digest->markers;
        return;
    }
    aggregated_.update({source().version(), request}, [&] { markers_.stamp(surface.queue, job); });
    stamped_ = &markers_;
}

void ScatterLayer::count_points(const core::Queue& queue) {
    const ScatterRequest request{viewport()};
    const ScatterDigest* exact = digest_for(request);
    aggregated_.update({source().version(), request}, [&] {
        if (exact != nullptr) {
            counts_ = exact->counter.counts();
            return;
        }
        counter_.run(queue, coordinates(), Bins(viewport()), Tallying::exact);
        const auto* digest = source().digest<ScatterDigest>();
        counts_ = digest != nullptr
                      ? digest->estimate(queue, viewport(), counter_.counts(), estimates_)
                      : counter_.counts();
    });
    DensityShader::find_range(queue, viewport(), counts_, colors_);
}

void ScatterLayer::aggregate(const Surface& surface) {
    is_density() ? count_points(surface.queue) : stamp_markers(surface);
}

std::optional<ColorScale> ScatterLayer::shade(const Surface& surface) {
    if (is_density()) {
        return density_.shade(surface, viewport(), counts_, colors_, options_.opacity);
    }
    const MarkerJob job = marker_job(surface);
    stamped_->shade(surface, job);
    return color_mapping() != nullptr ? std::optional(job.colors.scale) : std::nullopt;
}

}  // namespace lightwell::plot
