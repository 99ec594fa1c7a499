#include "plot/layers/arrows/arrows_layer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "core/trace.hpp"
#include "kernel/for_each.hpp"
#include "plot/data/probe.hpp"
#include "plot/xy/image_shape.hpp"

namespace lightwell::plot {
namespace {

/// Divides elements that run from pixel `start` to `stop` into cells at least `spacing` wide. The
/// cells are fixed to the field, so that panning moves the arrows and does not change them.
Thinned thin(std::int64_t elements, double start, double stop, int pixels, double spacing) {
    if (elements == 0 || !std::isfinite(stop - start) || start == stop) {
        return {};
    }
    const auto total = static_cast<double>(elements);
    const double group = std::ceil(spacing * total / std::abs(stop - start) * (1 - 1e-9));
    const double cells = std::max(std::floor(total / std::max(group, 1.0)), 1.0);
    const double pitch = (stop - start) / cells;
    const double near = -start / pitch;
    const double far = (pixels - start) / pitch;
    const double first = std::max(std::floor(std::min(near, far)) - 1, 0.0);
    const double end = std::min(std::ceil(std::max(near, far)) + 1, cells);
    if (!(first < end)) {
        return {};
    }
    const auto count = static_cast<int>(end - first);
    const auto position = [&](double cell) {
        return std::llround(cell * (total / cells) * fixed_one);
    };
    const Fixed past = std::min<Fixed>(position(end), elements * fixed_one);
    const Fixed begin = std::min<Fixed>(position(first), past - count * fixed_one);
    return {{begin, past - begin, count}, {start + (first + 0.5) * pitch, pitch, count}};
}

}  // namespace

ArrowsLayer::ArrowsLayer(std::shared_ptr<SceneSync> sync, const ArrowsOptions& options)
    : Layer2d(std::move(sync), options.copy),
      options_(options),
      frame_(options.extent, options.origin),
      colors_(options.colormap.value_or(Colormap()), options.vmin, options.vmax, std::nullopt) {
    if (!(options.spacing >= 4 && options.spacing <= 1000)) {
        core::fail(ErrorKind::invalid_argument, "the spacing of arrows is from 4 to 1000, not {}",
                   options.spacing);
    }
    if (!(options.width > 0 && options.width <= 100)) {
        core::fail(ErrorKind::invalid_argument,
                   "the width of arrows is above 0 and at most 100, not {}", options.width);
    }
    if (const double scale = options.scale.value_or(1); !(scale > 0 && std::isfinite(scale))) {
        core::fail(ErrorKind::invalid_argument,
                   "the scale of arrows must be positive and finite, and it is {}", scale);
    }
    check_opacity(options.opacity);
}

void ArrowsLayer::update(const ArrayView& u, const ArrayView& v) {
    const ArrayView across = core::checked(u);
    const ArrayView up = core::checked(v);
    if (across.shape.rank() != 2 || across.shape != up.shape) {
        core::fail(ErrorKind::invalid_argument,
                   "arrows need u and v of one shape with 2 dimensions, and they are {} and {}",
                   to_string(across.shape), to_string(up.shape));
    }
    source().set(std::array{Input{Operand::of(across), core::Queue::of(across)},
                            Input{Operand::of(up), core::Queue::of(up)}});
}

void ArrowsLayer::update(const ArrayView& vectors) {
    const ArrayView view = core::checked(vectors);
    const core::Queue queue = core::Queue::of(view);
    Raster u = component_raster(view, ChannelAxis::automatic, 2, "a field of arrows");
    u.channels = 1;
    Raster v = u;
    v.data = u.empty() ? u.data : u.at(0, 0, 1);
    source().set(std::array{Input{u.operand(), queue}, Input{v.operand(), queue}});
}

void ArrowsLayer::check_scales(Scales scales) const {
    if (scales != Scales{}) {
        core::fail(ErrorKind::invalid_argument, "arrows need linear axes");
    }
}

ColorMapping* ArrowsLayer::color_mapping() {
    return options_.colormap ? &colors_ : nullptr;
}

Pixel ArrowsLayer::color(const Style& style) const {
    if (options_.colormap) {
        return pack(colors_.colormap().colors()[colors_.colormap().colors().size() / 2]);
    }
    return options_.color ? pack(*options_.color) : style.ink();
}

void ArrowsLayer::add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const {
    if (!options_.label.empty()) {
        entries.push_back({options_.label, with_opacity(color(style), options_.opacity),
                           LegendEntry::Symbol::line});
    }
}

std::string ArrowsLayer::probe(const core::Queue& queue, Point at) const {
    const auto index = frame_.element_at(source().raster(), at);
    if (!index) {
        return {};
    }
    const auto [row, column] = *index;
    return fmt::format("[{}, {}] = ({}, {})", row, column,
                       element_text(queue, source().raster(0), row, column),
                       element_text(queue, source().raster(1), row, column));
}

void ArrowsLayer::average(const core::Queue& queue, const AggregateRequest& cells) {
    for (int part = 0; part < 2; ++part) {
        const Raster& raster = source().raster(part);
        // Along a broadcast axis, one element stands for a whole cell.
        const auto read = [](const AxisMap& map, std::int64_t stride) {
            return stride == 0 ? AxisMap::of_elements(0, map.count()) : map;
        };
        means_.at(part).run(queue, raster,
                            {read(cells.x, raster.column_stride), read(cells.y, raster.row_stride)},
                            nullptr);
    }
}

double ArrowsLayer::spacing(const Style& style) const {
    return std::max(options_.spacing * style.scale, 4.0);
}

void ArrowsLayer::aggregate(const Surface& surface) {
    const core::TraceRange trace("measure arrows");
    const core::Queue& queue = surface.queue;
    const Rect& area = viewport().area;
    const Raster raster = source().raster();
    const Limits edges = frame_.edges(raster);
    x_ = thin(raster.columns, viewport().x()(edges.x.from), viewport().x()(edges.x.to), area.width,
              spacing(surface.style));
    y_ = thin(raster.rows, area.height - viewport().y()(edges.y.from),
              area.height - viewport().y()(edges.y.to), area.height, spacing(surface.style));

    magnitudes_ = colors_.reset_found_range(queue);
    const kernel::Grid grid{x_.centres.count, y_.centres.count};
    if (grid.width == 0 || grid.height == 0) {
        return;
    }
    const AggregateRequest request{x_.cells, y_.cells};
    averaged_.update({source().version(), request}, [&] { average(queue, request); });
    vectors_.reserve(queue, grid.width * grid.height * std::int64_t{sizeof(Point)});
    kernel::for_each(
        queue, grid,
        MeasureArrows{raster, source().raster(1), x_.cells, y_.cells, means_[0].result(),
                      means_[1].result(), vectors_.as<Point>(), magnitudes_});
}

std::optional<ColorScale> ArrowsLayer::shade(const Surface& surface) {
    const core::TraceRange trace("draw arrows");
    const core::Queue& queue = surface.queue;
    const Rect& area = viewport().area;
    std::optional<ColorScale> scale;
    if (options_.colormap) {
        scale = colors_.scale(queue, DType::float64, surface.has_background);
    }
    const std::int64_t cells = std::int64_t{x_.centres.count} * y_.centres.count;
    if (cells == 0) {
        return scale;
    }
    const double least = spacing(surface.style);
    const double pitch = std::clamp(
        std::min(std::abs(x_.centres.pitch), std::abs(y_.centres.pitch)), least, 4 * least);
    const double fitting = std::min(0.95 * pitch, pitch - 1);
    const double gain = std::max(std::abs(viewport().x().gain), std::abs(viewport().y().gain));
    arrows_.reserve(queue, cells * std::int64_t{sizeof(Arrow)});
    kernel::for_each(queue, {cells},
                     ShapeArrows{.vectors = vectors_.as<Point>(),
                                 .range = magnitudes_,
                                 .gain_x = viewport().x().gain / gain,
                                 .gain_y = -viewport().y().gain / gain,
                                 .scale = options_.scale.value_or(0),
                                 .length = options_.scale ? pitch : fitting,
                                 .longest = 2 * pitch,
                                 .width = options_.width * surface.style.scale,
                                 .colors = scale.value_or(ColorScale{}),
                                 .color = color(surface.style),
                                 .opacity = alpha_of(with_opacity(~Pixel{0}, options_.opacity)),
                                 .arrows = arrows_.as<Arrow>()});
    kernel::for_each(queue, {area.width, area.height},
                     PaintArrows{surface.canvas.part(area), x_.centres, y_.centres,
                                 options_.scale ? 1 : 0, arrows_.as<Arrow>()});
    return scale;
}

}  // namespace lightwell::plot
