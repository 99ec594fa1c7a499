#include "plot/layers/line/tracer.hpp"

#include <algorithm>

#include "core/trace.hpp"
#include "kernel/for_each.hpp"
#include "plot/layers/line/trace_kernels.hpp"

namespace lightwell::plot {
namespace {

void trace(const core::Queue& queue, TraceJob job) {
    if (!queue.is_cuda()) {
        trace_on_host(job);
        return;
    }
    const std::int64_t links = (job.end - job.begin) * job.sheets.count;
#if LIGHTWELL_WITH_CUDA
    constexpr std::int64_t few_links = 1 << 16;
    if (links > few_links) {
        trace_on_cuda(queue, job);
        return;
    }
#endif
    job.lanes = lanes_for(queue, links, 128);
    kernel::for_each(queue, {job.lanes, links}, job);
}

void map_full_tiles(const core::Queue& queue, const TraceJob& job) {
    using Step = MapFullTiles::Step;
    const int across = job.sheets.first.tiles_across();
    const int up = job.sheets.first.tiles_up();
    for (const auto& [step, count] :
         {std::pair{Step::test, across * up}, {Step::sum_rows, up}, {Step::sum_columns, across}}) {
        kernel::for_each(queue, {count, job.sheets.count},
                         MapFullTiles{job.sheets, job.nib.full(), step});
    }
}

/// A line that goes back and forth soon fills most of its room. It is drawn in ever longer rounds,
/// each of which passes over what those before it filled.
void trace_in_rounds(const core::Queue& queue, TraceJob job) {
    constexpr std::int64_t first_round = 1 << 14;
    const std::int64_t count = job.end;
    // A GPU pays more to start a round than to draw what is hidden, and a steady line needs none.
    const std::int64_t growth = queue.is_cuda() ? 16 : 2;
    if (queue.is_cuda() && 2 * first_round < count) {
        kernel::for_each(queue, {SurveyCourse::probes, job.sheets.count}, SurveyCourse{job});
        job.only_for = Course::steady;
        trace(queue, job);
        job.only_for = Course::wandering;
    }
    job.has_later_rounds = true;
    for (job.end = first_round; 2 * job.end < count; job.end *= growth) {
        trace(queue, job);
        map_full_tiles(queue, job);
        job.begin = job.end;
    }
    job.has_later_rounds = false;
    job.end = count;
    trace(queue, job);
}

/// Where x is the index, the samples out of view need not be read.
void keep_to_view(TraceJob& job, const Viewport& viewport) {
    const double one = viewport.x().value_at(-job.projection.guard);
    const double other = viewport.x().value_at(viewport.area.width + job.projection.guard);
    const auto index = [count = static_cast<double>(job.end)](double x) {
        return static_cast<std::int64_t>(std::clamp(x, 0.0, count));
    };
    job.begin = index(std::min(one, other) - 2);
    job.end = index(std::max(one, other) + 2);
}

}  // namespace

int Tracer::capacity(const Rect& area) {
    constexpr std::int64_t most_pixels = 1 << 26;
    return static_cast<int>(std::clamp<std::int64_t>(
        most_pixels / (std::int64_t{area.width} * area.height), 1, Sheets::most));
}

void Tracer::clear(const core::Queue& queue, const Rect& area, int strips, int count) {
    Sheet sheet{};
    sheet.width = area.width;
    sheet.height = area.height;
    sheet.pitch = kernel::ceil_div(area.width, Sheet::tile) * Sheet::tile;
    const std::int64_t pixels = std::int64_t{sheet.pitch} * sheet.height;
    const std::int64_t tiles = std::int64_t{sheet.tiles_across() + 1} * (sheet.tiles_up() + 1);
    const std::int64_t stride =
        kernel::ceil_div<std::int64_t>(pixels + std::int64_t{strips} * 8 + tiles * 4 + 8, 256) *
        256;
    memory_.reserve(queue, stride * count);
    core::fill_zero(queue, memory_.data(), stride * count);
    sheet.coverage = memory_.as<std::uint8_t>();
    sheet.spans = memory_.as<std::uint64_t>() + pixels / 8;
    sheet.full_tiles = reinterpret_cast<std::uint32_t*>(sheet.spans + strips);
    sheet.has_strokes = sheet.full_tiles + tiles;
    sheet.wanders = sheet.has_strokes + 1;
    sheets_ = {sheet, stride, count};
}

void Tracer::run(const core::Queue& queue, const Coordinates& samples, const Viewport& viewport,
                 double width) {
    const core::TraceRange range("trace lines");
    const Nib nib(width);
    const Projection projection(viewport, nib.reach);
    clear(queue, viewport.area, projection.strips, static_cast<int>(samples.y.rows));
    TraceJob job{samples, projection, nib, sheets_, 0, samples.y.columns};
    if (samples.has_x()) {
        trace_in_rounds(queue, job);
    } else {
        keep_to_view(job, viewport);
        trace(queue, job);
    }
    job.lanes = lanes_for(queue, std::int64_t{sheets_.count} * viewport.area.width, 64);
    kernel::for_each(queue, {viewport.area.width, std::int64_t{sheets_.count} * job.lanes},
                     DrawSpans{job});
}

}  // namespace lightwell::plot
