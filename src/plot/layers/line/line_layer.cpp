#include "plot/layers/line/line_layer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "kernel/for_each.hpp"
#include "plot/data/probe.hpp"
#include "plot/layers/line/line_overview.hpp"
#include "plot/layers/line/paint.hpp"
#include "plot/xy/dates.hpp"

namespace lightwell::plot {
namespace {

enum LineSlot : std::uint8_t { line_y_slot, line_x_slot };

/// With a row for each series.
Input series_input(const ArrayView& view) {
    const Raster raster = raster_of(Operand::of(view));
    return {(view.shape.rank() == 2 ? raster.transposed() : raster).operand(),
            core::Queue::of(view)};
}

Coordinates series_of(Coordinates samples, std::int64_t first, std::int64_t count) {
    for (Raster* raster : {&samples.x, &samples.y}) {
        raster->data = raster->at(first, 0);
        raster->rows = count;
    }
    return samples;
}

}  // namespace

struct LineLayer::LineDigest final : Digest {
    View view;
    Traces traces;
    KeptBounds bounds;
    LineOverview overview;

    [[nodiscard]] std::int64_t bytes() const override {
        return traces.tracer.bytes() + traces.earlier.size();
    }
};

LineLayer::LineLayer(std::shared_ptr<SceneSync> sync, const LineOptions& options)
    : Layer2d(std::move(sync), keeping_of(options.copy, options.picture_only)), options_(options) {
    check_length("a line's width", options.width, 100);
    check_opacity(options.opacity);
}

void LineLayer::update(const ArrayView* x, const ArrayView& y) {
    constexpr std::int64_t most_series = 1 << 16;
    const ArrayView y_view = core::checked(y);
    const Dims& shape = y_view.shape;
    if (shape.rank() != 1 && shape.rank() != 2) {
        core::fail(ErrorKind::invalid_argument,
                   "a line needs y of shape (N,), or (N, S) for S series, and it has {}",
                   to_string(shape));
    }
    if (shape.rank() == 2 && shape[1] > most_series) {
        core::fail(ErrorKind::too_large,
                   "y of shape {} has a series in each column, and the limit is {}; if each row is "
                   "a series, transpose it",
                   to_string(shape), most_series);
    }
    std::array<Input, 2> inputs{series_input(y_view)};
    if (x != nullptr) {
        const ArrayView x_view = core::checked(*x);
        if (x_view.shape != shape && x_view.shape != Dims{shape[0]}) {
            core::fail(ErrorKind::invalid_argument,
                       "y has shape {}, so x must have {}shape ({},), and it has {}",
                       to_string(shape), shape.rank() == 2 ? "that or " : "", shape[0],
                       to_string(x_view.shape));
        }
        inputs[line_x_slot] = series_input(x_view);
    }
    source().set(inputs);
}

Digesting LineLayer::digesting(const Plan& plan) const {
    return [this, plan](const core::Queue& queue, std::span<const Input> inputs, Parcel& parcel) {
        const Coordinates samples{raster_of(inputs[line_x_slot].operand),
                                  raster_of(inputs[line_y_slot].operand)};
        auto& digest = parcel.digest_as<LineDigest>();
        digest.view = view_of(samples, plan.viewport, plan.style);
        if (!plan.viewport.area.empty()) {
            trace(queue, samples, digest.view, digest.traces);
        }
        digest.bounds.find(queue, samples, plan);
        const Coordinates few = digest.overview.take(queue, samples);
        parcel.arrays.operands = {few.y.operand(), few.x.operand()};
    };
}

LineLayer::View LineLayer::view_of(const Coordinates& samples, const Viewport& viewport,
                                   const Style& style) {
    const bool mixes_colors =
        !viewport.area.empty() && samples.y.rows > Tracer::capacity(viewport.area);
    return {viewport, mixes_colors ? style : Style{style.scale}};
}

Coordinates LineLayer::coordinates() const {
    return {source().raster(line_x_slot), source().raster(line_y_slot)};
}

Extent LineLayer::extent() const {
    return {.finds_x = true, .finds_y = true, .counts_x = source().original(line_x_slot).rows == 0};
}

void LineLayer::find_bounds(const core::Queue& queue, Scales scales, SharedBounds* bounds) {
    const auto* digest = source().digest<LineDigest>();
    if (digest == nullptr || !digest->bounds.widen(queue, scales, bounds)) {
        widen_bounds(queue, {coordinates(), scales}, bounds);
    }
}

Pixel LineLayer::color_of(std::int64_t series, const Style& style) const {
    return options_.colors.empty() ? style.series_color(first_series_ + series)
                                   : pack(options_.colors[series % options_.colors.size()]);
}

void LineLayer::add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const {
    const std::int64_t count =
        std::min(std::ssize(options_.labels), source().raster(line_y_slot).rows);
    for (std::int64_t series = 0; series < count; ++series) {
        if (!options_.labels[series].empty()) {
            entries.push_back({options_.labels[series],
                               with_opacity(color_of(series, style), options_.opacity),
                               LegendEntry::Symbol::line});
        }
    }
}

double LineLayer::width(const Style& style) const {
    return options_.width > 0 ? options_.width * style.scale : 1;
}

void LineLayer::paint(const core::Queue& queue, const Style& style, const Traces& traces,
                      std::int64_t first_series, const Canvas& canvas) const {
    const Coverages& masks = traces.tracer.masks();
    const bool has_earlier = first_series > 0 || canvas.pixels == nullptr;
    PaintCoverages painter{
        .masks = masks,
        .colors = {},
        .opacity = static_cast<float>(options_.opacity),
        .earlier = has_earlier ? traces.earlier.as<Tint>() : nullptr,
        .canvas = canvas,
        .group = queue.is_cuda() && masks.count < 8 ? Coverage::tile / 2 : Coverage::tile};
    for (int series = 0; series < masks.count; ++series) {
        painter.colors[series] = color_of(first_series + series, style);
    }
    kernel::for_each(
        queue, {kernel::ceil_div(masks.first.width, painter.group), masks.first.height}, painter);
}

void LineLayer::trace(const core::Queue& queue, const Coordinates& samples, const View& view,
                      Traces& traces) const {
    const Rect& area = view.viewport.area;
    const std::int64_t batch = Tracer::capacity(area);
    if (samples.y.rows > batch) {
        const std::int64_t bytes = std::int64_t{sizeof(Tint)} * area.width * area.height;
        traces.earlier.reserve(queue, bytes);
        core::fill_zero(queue, traces.earlier.data(), bytes);
    }
    for (std::int64_t first = 0; first < samples.y.rows; first += batch) {
        if (first > 0) {
            paint(queue, view.style, traces, first - batch, {});
        }
        traces.tracer.run(queue, series_of(samples, first, std::min(batch, samples.y.rows - first)),
                          view.viewport, width(view.style));
    }
}

void LineLayer::aggregate(const Surface& surface) {
    const View view = view_of(coordinates(), viewport(), surface.style);
    const auto* digest = source().digest<LineDigest>();
    picker_.set_frame(viewport(), surface.style, width(surface.style));
    set_approximate(digest != nullptr && digest->view != view);
    if (!source().raster(line_y_slot).empty() && (digest == nullptr || is_approximate())) {
        traced_.update({source().version(), view},
                       [&] { trace(surface.queue, coordinates(), view, traces_); });
    }
}

std::optional<ColorScale> LineLayer::shade(const Surface& surface) {
    if (const Raster y = source().raster(line_y_slot); !y.empty()) {
        const auto* digest = source().digest<LineDigest>();
        const Traces& traces = digest == nullptr || is_approximate() ? traces_ : digest->traces;
        paint(surface.queue, surface.style, traces, y.rows - traces.tracer.masks().count,
              surface.canvas.part(viewport().area));
    }
    return std::nullopt;
}

std::string LineLayer::probe(const core::Queue& queue, Point at) const {
    const Coordinates samples = coordinates();
    const auto hit = source().has_digest() ? std::nullopt : picker_.pick(queue, samples, at);
    if (!hit) {
        return {};
    }
    const std::string index = samples.y.rows > 1 ? fmt::format("[{}, {}]", hit->sample, hit->series)
                                                 : fmt::format("[{}]", hit->sample);
    const auto text = [&](const Raster& raster, AxisScale scale) {
        return as_on_axis(element_text(queue, raster, hit->series, hit->sample), scale);
    };
    const std::string y = text(samples.y, viewport().scales.y);
    return samples.has_x()
               ? fmt::format("{} = ({}, {})", index, text(samples.x, viewport().scales.x), y)
               : fmt::format("{} = {}", index, y);
}

}  // namespace lightwell::plot
