#include "plot/layers/image/grid_layout.hpp"

#include <algorithm>
#include <vector>

#include "kernel/for_each.hpp"

namespace lightwell::plot {
namespace {

/// On the host, as a GPU's powers of ten would round differently.
std::vector<double> grid_pixel_places(const GridAxisLayout& layout) {
    const AxisTransform transform(layout.limits, layout.scale, 2 * layout.pixels);
    std::vector<double> places{layout.limits.from};
    for (int halves = 1; halves < 2 * layout.pixels; ++halves) {
        places.push_back(transform.value_at(halves));
    }
    places.push_back(layout.limits.to);
    return places;
}

/// An axis has up to 128 pieces, or more if the array is too thin for that to fill a GPU.
std::int64_t grid_piece_length(std::int64_t count, std::int64_t others) {
    constexpr std::int64_t shortest = 32;
    const std::int64_t most_pieces = 4096 / std::clamp<std::int64_t>(others / shortest, 1, 32);
    return std::max(shortest, kernel::ceil_div(count, most_pieces));
}

}  // namespace

std::optional<GridLayout> GridLayout::of(const GridAxes& axes, const Limits& edges,
                                         const Viewport& viewport, Interpolation interpolation) {
    const auto& [area, limits, scales] = viewport;
    if (!axes.any() && scales.x != AxisScale::log && scales.y != AxisScale::log) {
        return std::nullopt;
    }
    const bool blends = interpolation == Interpolation::bilinear;
    return GridLayout{
        {axes.x, edges.x, limits.x, scales.x, area.width, blends},
        {axes.y, edges.y, {limits.y.to, limits.y.from}, scales.y, area.height, blends}};
}

std::optional<FieldFrame::Index> GridLayout::element_at(const core::Queue& queue,
                                                        const Raster& array, Point at) const {
    const auto index = [&](const GridAxisLayout& axis, std::int64_t count, double value) {
        std::shared_ptr<const GridAxis> given = axis.given;
        if (given != nullptr && given->queue().is_cuda()) {
            given = given->download(queue);
        }
        const GridEdges edges{count, axis.even, given ? given->read_on({}) : nullptr, count};
        const std::int64_t element = edges.are_usable() ? edges.element_at(value) : -1;
        return element < count ? element : -1;
    };
    const FieldFrame::Index found{index(y, array.rows, at.y), index(x, array.columns, at.x)};
    return found.row >= 0 && found.column >= 0 ? std::optional(found) : std::nullopt;
}

Interval limits_following(Interval limits, const std::optional<GridEnds>& old,
                          const GridAxis* next) {
    if (!old || next == nullptr || next->queue().is_cuda()) {
        return limits;
    }
    const auto rising = [](const GridEnds& ends) {
        return Interval{std::min(ends.first, ends.last), std::max(ends.first, ends.last)};
    };
    return limits == rising(*old) && next->ends() ? rising(*next->ends()) : limits;
}

Extent grid_extent(Extent extent, const GridAxes& axes) {
    const auto along = [](const GridAxis* given, std::int64_t count, std::optional<Interval>& edges,
                          double& least_positive, bool& finds, bool& counts) {
        if (given == nullptr) {
            const double low = std::min(edges->from, edges->to);
            const double step = std::abs(edges->to - edges->from) / static_cast<double>(count);
            least_positive = low > 0 ? low : low + step * (std::floor(-low / step) + 1);
            least_positive = std::max(edges->from, edges->to) > 0 ? least_positive : 0;
            return;
        }
        const std::optional<GridEnds>& ends = given->ends();
        edges.reset();
        finds = !ends;
        counts = false;
        if (ends && ends->flaws == 0 && count > 0) {
            edges = Interval{std::min(ends->first, ends->last), std::max(ends->first, ends->last)};
            least_positive = ends->least_positive;
        }
    };
    const Dims& counts = *extent.resolution;
    along(axes.x.get(), counts[0], extent.x, extent.least_positive.x, extent.finds_x,
          extent.counts_x);
    along(axes.y.get(), counts[1], extent.y, extent.least_positive.y, extent.finds_y,
          extent.counts_y);
    extent.is_even = !axes.any();
    return extent;
}

const GridEnds* GridAxisCells::edges_on(const core::Queue& queue,
                                        const std::shared_ptr<const GridAxis>& given) {
    if (given == nullptr || given->queue().shares_memory_with(queue)) {
        return given ? given->read_on(queue) : nullptr;
    }
    uploaded_.update({given, queue.context}, [&] {
        uploaded_edges_.reserve(queue, given->bytes());
        uploader_.copy(queue, uploaded_edges_.data(), given->read_on({}), given->bytes());
    });
    return uploaded_edges_.as<GridEnds>();
}

void GridAxisCells::update(const core::Queue& queue, const GridAxisLayout& layout,
                           std::int64_t count, std::int64_t others, bool picks) {
    made_.update({layout, count, others, picks, queue.context}, [&] {
        const int pixels = layout.pixels;
        const std::vector<double> places = grid_pixel_places(layout);
        const std::int64_t shares = layout.given != nullptr && !picks ? count : 0;
        // A narrow element is in two cells at most, and interpolation adds one at each end.
        cells_.capacity = static_cast<int>(std::min<std::int64_t>(pixels, 2 * count)) + 2;
        cells_.piece_length = grid_piece_length(count, others);
        cells_.pieces = picks || count <= cells_.piece_length
                            ? 0
                            : static_cast<int>(kernel::ceil_div(count, cells_.piece_length));

        const int runs = GridNumbering::runs_of(pixels);
        const auto place_bytes = static_cast<std::int64_t>(places.size() * sizeof(double));
        tables_.reserve(queue, place_bytes +
                                   (pixels + cells_.capacity) * std::int64_t{sizeof(GridSpan)} +
                                   pixels * std::int64_t{sizeof(GridPixel)} +
                                   (1 + runs + cells_.pieces + shares) * 4);
        auto* const spans = reinterpret_cast<GridSpan*>(tables_.data() + place_bytes);
        cells_.spans = spans + pixels;
        cells_.pixels = reinterpret_cast<GridPixel*>(cells_.spans + cells_.capacity);
        cells_.count = reinterpret_cast<int*>(cells_.pixels + pixels);
        int* const run_counts = cells_.count + 1;
        cells_.owners = run_counts + runs;
        cells_.shares =
            shares > 0 ? reinterpret_cast<float*>(cells_.owners + cells_.pieces) : nullptr;

        core::upload_table(queue, tables_.data(), places.data(), place_bytes);
        const GridEdges edges{count, layout.even, edges_on(queue, layout.given),
                              layout.given ? layout.given->count() : 0};
        const GridRuler ruler{edges, tables_.as<double>(), pixels};
        kernel::for_each(queue, {pixels}, SpanGridPixels{ruler, picks, layout.interpolates, spans});
        kernel::for_each(queue, {shares}, ShareGridElements{ruler, cells_.shares});
        const GridNumbering numbering{ruler, spans, run_counts, cells_, layout.interpolates};
        kernel::for_each(queue, {std::max(runs, cells_.pieces)}, CountGridCells{numbering});
        kernel::for_each(queue, {pixels}, NumberGridCells{numbering});
        if (layout.given != nullptr) {
            layout.given->note_reading(queue);
        }
    });
}

bool GridAxisCells::is_one_element(const core::Queue& queue, int pixel) const {
    GridPixel its;
    core::download(queue, &its, cells_.pixels + pixel, sizeof its);
    if (its.cell < 0 || its.lean != 0) {
        return false;
    }
    GridSpan span;
    core::download(queue, &span, cells_.spans + its.cell, sizeof span);
    return span.first == span.last;
}

}  // namespace lightwell::plot
