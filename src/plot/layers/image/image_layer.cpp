#include "plot/layers/image/image_layer.hpp"

#include <utility>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "core/trace.hpp"
#include "kernel/for_each.hpp"
#include "plot/data/probe.hpp"
#include "plot/layers/image/shade_hue.hpp"
#include "plot/xy/image_shape.hpp"

namespace lightwell::plot {

ImageLayer::ImageLayer(std::shared_ptr<SceneSync> sync, const ImageOptions& options)
    : Layer2d(std::move(sync), options.copy),
      options_(options),
      frame_(options.extent, options.origin),
      colors_(options.colormap, options.vmin, options.vmax, options.nan_color,
              {options.norm, options.linear_width}) {}

void ImageLayer::update(const ArrayView& array) {
    const ArrayView view = core::checked(array);
    std::unique_lock lock(options_mutex_);
    const Raster raster = image_raster(view, options_);
    check_image_colors(raster, options_);
    lock.unlock();
    source().set(std::array{Input{raster.operand(), core::Queue::of(view)}});
}

void ImageLayer::set_options(const ImageOptions& options) {
    check_image_colors(source().raster(), options);
    colors_.set_range(options.vmin, options.vmax);
    const std::scoped_lock lock(options_mutex_);
    options_ = options;
}

void ImageLayer::set_range(std::optional<double> vmin, std::optional<double> vmax) {
    ImageOptions options = options_;
    options.vmin = vmin;
    options.vmax = vmax;
    set_options(options);
}

void ImageLayer::set_reduction(Reduction reduction) {
    ImageOptions options = options_;
    options.reduction = reduction;
    set_options(options);
}

void ImageLayer::check_scales(Scales scales) const {
    if (scales != Scales{}) {
        core::fail(ErrorKind::invalid_argument,
                   "an image needs linear axes; for logarithmic colours, set its norm");
    }
}

ColorMapping* ImageLayer::color_mapping() {
    return source().raster().channels <= 2 ? &colors_ : nullptr;
}

std::string ImageLayer::probe(const core::Queue& queue, Point at) const {
    const auto index = frame_.element_at(source().raster(), at);
    return index ? describe_element(queue, source().raster(), index->row, index->column) : "";
}

ImageLayer::Placed ImageLayer::place_in_view() const {
    const Raster distinct = source().raster().distinct();
    const Limits edges = frame_.edges(source().raster());
    const Rect& area = viewport().area;
    const int border = options_.interpolation == Interpolation::bilinear ? 1 : 0;
    const Placement x = place(distinct.columns, viewport().pixel_x(edges.x.from),
                              viewport().pixel_x(edges.x.to), area.x, area.right(), border);
    const Placement y = place(distinct.rows, viewport().pixel_y(edges.y.from),
                              viewport().pixel_y(edges.y.to), area.y, area.bottom(), border);
    const Rect rect{x.first_pixel, y.first_pixel, x.pixels.count(), y.pixels.count()};
    return {x, y, rect,
            !rect.empty() && options_.reduction != Reduction::nearest && (x.reduces || y.reduces)};
}

bool ImageLayer::replaces(const Surface& surface) const {
    if (surface.is_blank) {
        return true;
    }
    const int channels = source().raster().channels;
    return channels == 1
               ? colors_.is_opaque(surface.has_background)
               : channels < 4 && alpha_of(colors_.nan_color(surface.has_background)) == 255;
}

bool ImageLayer::covers(const Surface& surface) const {
    return place_in_view().rect == viewport().area && replaces(surface);
}

bool ImageLayer::needs_range() {
    return color_mapping() != nullptr && colors_.follows_data() &&
           !ranged_.holds(source().version());
}

void ImageLayer::find_range(const core::Queue& queue) {
    ranged_.update(source().version(), [&] {
        const core::TraceRange trace("find range");
        const Samples samples = Samples::of(source().raster(), is_complex());
        const double floor =
            options_.norm == Norm::log ? 0 : -std::numeric_limits<double>::infinity();
        SharedRange* range = colors_.reset_found_range(queue);
        if (options_.percentiles) {
            percentiles_.run(queue, samples, *options_.percentiles, floor, range);
        } else {
            widen_range(queue, samples, floor, range);
        }
    });
}

void ImageLayer::reduce(const core::Queue& queue, const Placed& placed) {
    const std::uint64_t version = source().version();
    const Raster raster = source().raster();
    const AggregateRequest request{placed.x.cells, placed.y.cells, options_.reduction,
                                   is_complex()};
    aggregated_.update({version, request}, [&] {
        if (needs_range() && placed.x.shows_all && placed.y.shows_all && !options_.percentiles &&
            options_.norm != Norm::log) {
            ranged_.update(version, [&] {
                aggregator_.run(queue, raster, request, colors_.reset_found_range(queue));
            });
        } else {
            aggregator_.run(queue, raster, request, nullptr);
        }
        if (is_complex()) {
            complex_means_.run(queue, raster, {request.x, request.y}, nullptr);
        }
    });
}

ColorScale ImageLayer::color_scale(const core::Queue& queue, bool has_background) {
    if (is_complex() && colors_.colormap().name() != "gray") {
        // Hue is taken by the phase, so the bar shows brightness whatever colormap was set.
        colors_.set_colormap("gray");
    }
    ColorScale scale = colors_.scale(queue, source().raster().dtype, has_background);
    const bool starts_at_zero = is_complex() && !options_.percentiles &&
                                options_.norm != Norm::log && options_.vmax.value_or(0) >= 0;
    scale.has_vmin = scale.has_vmin || starts_at_zero;
    return scale;
}

std::optional<Interval> ImageLayer::fetch_range() {
    Extremes<double> limits;
    read_now([&](const core::Queue& queue) {
        if (color_mapping() == nullptr) {
            return;
        }
        if (needs_range()) {
            find_range(queue);
        }
        ColorScale scale = color_scale(queue, false);
        SharedRange found{};
        if (colors_.follows_data()) {
            core::download(queue, &found, scale.found, sizeof found);
        }
        scale.found = &found;
        limits = scale.limits();
    });
    return limits.empty() ? std::nullopt : std::optional(Interval{limits.low, limits.high});
}

ColorShading ImageLayer::color_shading(const Painting& painting, Pixel nan_color) const {
    const DType dtype = source().raster().dtype;
    const auto byte_scale = [dtype](double black, double white) {
        return ByteScale{black, white > black ? 127.5 / (white / 2 - black / 2) : 0,
                         kernel::is_floating_dtype(dtype) ? 0 : 0.5, precision_of(dtype)};
    };
    const double full = full_brightness(dtype);
    return {.painting = painting,
            .color = byte_scale(colors_.vmin().value_or(0), colors_.vmax().value_or(full)),
            .alpha = byte_scale(0, full),
            .nan_color = nan_color,
            .is_bgr = options_.channel_order == ChannelOrder::bgr};
}

void ImageLayer::aggregate(const Surface& surface) {
    if (const Placed placed = place_in_view(); placed.reduces) {
        reduce(surface.queue, placed);
    }
    if (needs_range()) {
        find_range(surface.queue);
    }
}

std::optional<ColorScale> ImageLayer::shade(const Surface& surface) {
    const core::Queue& queue = surface.queue;
    const Placed placed = place_in_view();
    const bool reduces = placed.reduces;
    const core::TraceRange trace("shade");
    std::optional<ColorScale> scale;
    if (color_mapping() != nullptr) {
        scale = color_scale(queue, surface.has_background);
    }
    if (placed.rect.empty()) {
        return scale;
    }
    const bool is_smooth = options_.interpolation == Interpolation::bilinear;
    const Painting painting{reduces ? aggregator_.result() : source().raster(),
                            reduces ? placed.x.from_cells : placed.x.pixels,
                            reduces ? placed.y.from_cells : placed.y.pixels,
                            surface.canvas.part(placed.rect),
                            replaces(surface),
                            is_smooth && !placed.x.reduces,
                            is_smooth && !placed.y.reduces,
                            reduces && weighs_by_alpha(source().raster(), options_.reduction)};
    const kernel::Grid grid{placed.rect.width, placed.rect.height};
    const Pixel nan_color = colors_.nan_color(surface.has_background);
    if (scale && is_complex()) {
        ShadeComplex shader{painting, painting, options_.reduction == Reduction::mean, *scale};
        shader.painting.raster = reduces ? complex_means_.result() : painting.raster;
        shader.magnitudes.raster = reduces ? painting.raster : Raster{};
        kernel::for_each(queue, grid, shader);
    } else if (scale) {
        plot::shade(queue, ShadeField{painting, *scale});
    } else if (options_.kind == ImageKind::direction) {
        kernel::for_each(queue, grid, ShadeDirections{painting, nan_color});
    } else {
        plot::shade(queue, color_shading(painting, nan_color));
    }
    return scale;
}

}  // namespace lightwell::plot
