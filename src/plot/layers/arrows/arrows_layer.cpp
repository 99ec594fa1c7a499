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

struct ArrowsDigest final : Digest {
    VectorGrid in_view;
    FieldMeans overview;
};

AxisMap coarsely(std::int64_t elements) {
    constexpr std::int64_t most_cells = 512;
    return {0, elements * fixed_one, static_cast<int>(std::min(elements, most_cells))};
}

}  // namespace

ArrowsLayer::ArrowsLayer(std::shared_ptr<SceneSync> sync, const ArrowsOptions& options)
    : Layer2d(std::move(sync), keeping_of(options.copy, options.picture_only)),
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
    const auto index = frame_.element_at(source().original(), at);
    if (!index || source().has_digest()) {
        return {};
    }
    const auto [row, column] = *index;
    return fmt::format("[{}, {}] = ({}, {})", row, column,
                       element_text(queue, source().raster(0), row, column),
                       element_text(queue, source().raster(1), row, column));
}

Digesting ArrowsLayer::digesting(const Plan& plan) const {
    return [this, plan](const core::Queue& queue, std::span<const Input> inputs, Parcel& parcel) {
        const Components field{raster_of(inputs[0].operand), raster_of(inputs[1].operand)};
        auto& digest = parcel.digest_as<ArrowsDigest>();
        digest.in_view.measure(queue, field,
                               ArrowCells::in_view(field[0], frame_.edges(field[0]), plan.viewport,
                                                   spacing(plan.style)));
        digest.overview.run(queue, field, {coarsely(field[0].columns), coarsely(field[0].rows)});
        const auto [u, v] = digest.overview.result();
        parcel.arrays.operands = {u.operand(), v.operand()};
    };
}

double ArrowsLayer::spacing(const Style& style) const {
    return std::max(options_.spacing * style.scale, 4.0);
}

void ArrowsLayer::aggregate(const Surface& surface) {
    const auto cells_of = [&](const Raster& field) {
        return ArrowCells::in_view(field, frame_.edges(source().original()), viewport(),
                                   spacing(surface.style));
    };
    const auto* digest = source().digest<ArrowsDigest>();
    cells_ = cells_of(source().original());
    if (digest != nullptr && digest->in_view.request() == cells_.request()) {
        shown_ = &digest->in_view;
    } else {
        cells_ = cells_of(source().raster());
        measured_.update({source().version(), cells_.request()}, [&] {
            grid_.measure(surface.queue, {source().raster(0), source().raster(1)}, cells_);
        });
        shown_ = &grid_;
    }
    set_approximate(digest != nullptr && shown_ == &grid_);
    if (options_.colormap && colors_.follows_data()) {
        colors_.copy_found_range(surface.queue, shown_->magnitudes());
    }
}

std::optional<ColorScale> ArrowsLayer::shade(const Surface& surface) {
    const core::TraceRange trace("draw arrows");
    const core::Queue& queue = surface.queue;
    const Rect& area = viewport().area;
    std::optional<ColorScale> scale;
    if (options_.colormap) {
        scale = colors_.scale(queue, DType::float64, surface.has_background);
        scale->is_stepped = true;  // Arrows have no deep colours, so their bar has none.
    }
    const std::int64_t cells = cells_.count();
    if (cells == 0) {
        return scale;
    }
    const double least = spacing(surface.style);
    const double pitch =
        std::clamp(std::min(std::abs(cells_.x.centres.pitch), std::abs(cells_.y.centres.pitch)),
                   least, 4 * least);
    const double fitting = std::min(0.95 * pitch, pitch - 1);
    const double gain = std::max(std::abs(viewport().x().gain), std::abs(viewport().y().gain));
    arrows_.reserve(queue, cells * std::int64_t{sizeof(Arrow)});
    kernel::for_each(queue, {cells},
                     ShapeArrows{.vectors = shown_->vectors(),
                                 .range = shown_->magnitudes(),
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
                     PaintArrows{surface.canvas.part(area), cells_.x.centres, cells_.y.centres,
                                 options_.scale ? 1 : 0, arrows_.as<Arrow>()});
    return scale;
}

}  // namespace lightwell::plot
