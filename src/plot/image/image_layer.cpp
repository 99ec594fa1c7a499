#include "plot/image/image_layer.hpp"

#include <utility>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "core/trace.hpp"
#include "kernel/for_each.hpp"
#include "plot/image/image_shape.hpp"
#include "plot/probe.hpp"

namespace lightwell::plot {

ImageLayer::ImageLayer(std::shared_ptr<SceneCore> core, const ImageOptions& options)
    : Layer(std::move(core), options.copy),
      colors_(options.colormap, options.vmin, options.vmax, options.nan_color),
      reduction_(options.reduction),
      channel_order_(options.channel_order),
      channel_axis_(options.channel_axis),
      range_(options.vmin, options.vmax) {}

void ImageLayer::update(const ArrayView& array) {
    const ArrayView view = core::checked(array);
    const Raster raster = image_raster(view, channel_axis_);
    {
        const std::scoped_lock lock(range_mutex_);
        check_image_range(raster, range_.first, range_.second);
    }
    source().set(std::array{Source::Input{raster, core::Queue::of(view)}});
}

void ImageLayer::set_range(std::optional<double> vmin, std::optional<double> vmax) {
    check_image_range(source().raster(), vmin, vmax);
    colors_.set_range(vmin, vmax);
    const std::scoped_lock lock(range_mutex_);
    range_ = {vmin, vmax};
}

Limits ImageLayer::bounds() const {
    const auto far_edge = [](std::int64_t extent) {
        return static_cast<double>(std::max<std::int64_t>(extent, 1)) - 0.5;
    };
    return {{-0.5, far_edge(source().raster().columns)}, {far_edge(source().raster().rows), -0.5}};
}

Extent ImageLayer::extent() const {
    const Limits edges = bounds();
    return {.x = edges.x,
            .y = edges.y,
            .resolution = Dims{source().raster().columns, source().raster().rows},
            .counts_x = true,
            .counts_y = true};
}

void ImageLayer::check_scales(Scales scales) const {
    if (scales != Scales{}) {
        core::fail(ErrorKind::invalid_argument,
                   "an image needs linear axes; for logarithmic colours, set its norm");
    }
}

ColorMapping* ImageLayer::color_mapping() {
    return source().raster().channels == 1 ? &colors_ : nullptr;
}

std::string ImageLayer::probe(const core::Queue& queue, Point at) const {
    const Raster& raster = source().raster();
    const double row = std::floor(at.y + 0.5);
    const double column = std::floor(at.x + 0.5);
    if (!(row >= 0 && row < double(raster.rows) && column >= 0 &&
          column < double(raster.columns))) {
        return {};
    }
    return describe_element(queue, raster, std::int64_t(row), std::int64_t(column));
}

ImageLayer::Placed ImageLayer::place_in(const Viewport& viewport) const {
    const Raster distinct = source().raster().distinct();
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
    const int channels = source().raster().channels;
    return channels == 1
               ? colors_.is_opaque(surface.has_background)
               : channels == 3 && alpha_of(colors_.nan_color(surface.has_background)) == 255;
}

bool ImageLayer::covers(const Surface& surface) const {
    return place_in(surface.viewport).rect == surface.viewport.area && replaces(surface);
}

void ImageLayer::read_data(const core::Queue& queue, const Placed& placed, bool reduces) {
    const Raster& raster = source().raster();
    const std::uint64_t version = source().version();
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
    const DType dtype = source().raster().dtype;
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
            .is_weighted_by_alpha = reduced && weighs_by_alpha(source().raster(), reduction_)};
}

std::optional<ColorScale> ImageLayer::draw(const Surface& surface) {
    const Placed placed = place_in(surface.viewport);
    const bool is_visible = !placed.rect.empty();
    const bool reduces =
        is_visible && reduction_ != Reduction::nearest && (placed.x.reduces || placed.y.reduces);
    read_data(surface.queue, placed, reduces);

    const core::TraceRange trace("shade");
    std::optional<ColorScale> scale;
    if (color_mapping() != nullptr) {
        scale = colors_.scale(surface.queue, source().raster().dtype, surface.has_background);
    }
    if (!is_visible) {
        return scale;
    }
    const Painting painting{reduces ? aggregator_.result() : source().raster(),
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
