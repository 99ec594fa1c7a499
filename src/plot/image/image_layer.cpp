#include "plot/image/image_layer.hpp"

#include <utility>

#include "core/array_layout.hpp"
#include "core/trace.hpp"
#include "kernel/for_each.hpp"
#include "plot/image/image_shape.hpp"

namespace lightwell::plot {

ImageLayer::ImageLayer(std::shared_ptr<Timeline> timeline, const ImageOptions& options)
    : timeline_(std::move(timeline)),
      colors_(options.colormap, options.vmin, options.vmax, options.nan_color),
      reduction_(options.reduction),
      channel_order_(options.channel_order),
      channel_axis_(options.channel_axis),
      copy_(options.copy) {}

void ImageLayer::update(const ArrayView& array) {
    const ArrayView view = core::checked(array);
    const Raster raster = image_raster(view, channel_axis_);
    check_image_range(raster, colors_.vmin(), colors_.vmax());
    source_.set(raster, core::Queue::of(view), copy_, *timeline_);
}

void ImageLayer::set_range(std::optional<double> vmin, std::optional<double> vmax) {
    check_image_range(source_.raster(), vmin, vmax);
    colors_.set_range(vmin, vmax);
}

Limits ImageLayer::bounds() const {
    const auto far_edge = [](std::int64_t extent) {
        return static_cast<double>(std::max<std::int64_t>(extent, 1)) - 0.5;
    };
    return {{-0.5, far_edge(source_.raster().columns)}, {far_edge(source_.raster().rows), -0.5}};
}

Dims ImageLayer::resolution() const {
    return {source_.raster().columns, source_.raster().rows};
}

ImageLayer::Placed ImageLayer::place_in(const Viewport& viewport) const {
    const Raster distinct = source_.raster().distinct();
    const Limits edges = bounds();
    const Rect& area = viewport.area;
    const Placement x = place(distinct.columns, viewport.pixel_x(edges.x.from),
                              viewport.pixel_x(edges.x.to), area.x, area.right());
    const Placement y = place(distinct.rows, viewport.pixel_y(edges.y.to),
                              viewport.pixel_y(edges.y.from), area.y, area.bottom());
    return {x, y, {x.first_pixel, y.first_pixel, x.pixels.count(), y.pixels.count()}};
}

bool ImageLayer::replaces(const Surface& surface) const {
    if (surface.is_blank) {
        return true;
    }
    const int channels = source_.raster().channels;
    return channels == 1
               ? colors_.is_opaque(surface.has_background)
               : channels == 3 && alpha_of(colors_.nan_color(surface.has_background)) == 255;
}

bool ImageLayer::covers(const Surface& surface) const {
    return place_in(surface.viewport).rect == surface.viewport.area && replaces(surface);
}

void ImageLayer::read_data(const core::Queue& queue, const Placed& placed, bool reduces) {
    const Raster& raster = source_.raster();
    const std::uint64_t version = source_.version();
    const AggregateRequest request{placed.x.cells, placed.y.cells, reduction_};
    const bool needs_aggregate =
        reduces && (aggregated_version_ != version || aggregated_request_ != request);
    const bool needs_range =
        raster.channels == 1 && colors_.follows_data() && range_version_ != version;
    const bool in_one_pass = needs_aggregate && placed.x.shows_all && placed.y.shows_all;

    SharedRange* range = needs_range ? colors_.reset_found_range(queue) : nullptr;
    if (needs_aggregate) {
        aggregated_version_ = 0;
        aggregator_.run(queue, raster, request, in_one_pass ? range : nullptr);
        aggregated_request_ = request;
        aggregated_version_ = version;
    }
    if (needs_range) {
        if (!in_one_pass) {
            find_range(queue, raster, range);
        }
        range_version_ = version;
    }
}

ShadeColors ImageLayer::color_shader(const Painting& painting, bool reduced,
                                     bool has_background) const {
    const DType dtype = source_.raster().dtype;
    const auto byte_scale = [dtype](double black, double white) {
        return ByteScale{black, white > black ? 127.5 / (white / 2 - black / 2) : 0,
                         kernel::is_floating_dtype(dtype) ? 0 : 0.5, precision_of(dtype)};
    };
    const double full = full_brightness(dtype);
    return {.painting = painting,
            .color = byte_scale(colors_.vmin().value_or(0), colors_.vmax().value_or(full)),
            .alpha = byte_scale(0, full),
            .nan_color = colors_.nan_color(has_background),
            .is_bgr = channel_order_ == ChannelOrder::bgr,
            .is_weighted_by_alpha = reduced && weighs_by_alpha(source_.raster(), reduction_)};
}

std::optional<ColorScale> ImageLayer::draw(const Surface& surface) {
    const Placed placed = place_in(surface.viewport);
    const bool is_visible = !placed.rect.empty();
    const bool reduces =
        is_visible && reduction_ != Reduction::nearest && (placed.x.reduces || placed.y.reduces);
    read_data(surface.queue, placed, reduces);

    const core::TraceRange trace("shade");
    std::optional<ColorScale> scale;
    if (has_color_bar()) {
        scale = colors_.scale(surface.queue, source_.raster().dtype, surface.has_background);
    }
    if (!is_visible) {
        return scale;
    }
    const Painting painting{reduces ? aggregator_.result() : source_.raster(),
                            reduces ? placed.x.from_cells : placed.x.pixels,
                            reduces ? placed.y.from_cells : placed.y.pixels,
                            surface.canvas.part(placed.rect), replaces(surface)};
    if (scale) {
        shade(surface.queue, {painting, *scale});
    } else {
        kernel::for_each(surface.queue, {placed.rect.width, placed.rect.height},
                         color_shader(painting, reduces, surface.has_background));
    }
    return scale;
}

}  // namespace lightwell::plot
