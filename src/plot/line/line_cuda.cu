#include <algorithm>

#include "kernel/for_each.cuh"
#include "kernel/reduce.cuh"
#include "plot/line/paint.hpp"
#include "plot/line/trace_kernels.hpp"

namespace lightwell::plot {
namespace {

using kernel::all_lanes;
using kernel::warp_lanes;

constexpr int block_warps = 4;
constexpr int loads_in_flight = 16;
constexpr int leap_length = warp_lanes * loads_in_flight;

__device__ int own_lane() {
    return threadIdx.x % warp_lanes;
}

/// The extremes of a lane's share of `leap_length` elements, or NaN if one is not finite.
__device__ __noinline__ Extremes<double> scan(const std::byte* first, std::int64_t stride,
                                              DType dtype) {
    return kernel::visit_dtype(dtype, [&](auto element) {
        using Element = decltype(element);
        using Value = kernel::ValueOf<Element>;
        Element elements[loads_in_flight];
#pragma unroll
        for (int step = 0; step < loads_in_flight; ++step) {
            elements[step] = kernel::load<Element>(first + step * warp_lanes * stride);
        }
        Extremes<Value> extremes;
        Value poison = 0;
#pragma unroll
        for (const Element next : elements) {
            const Value value = kernel::to_value(next);
            extremes.widen(value, value);
            poison = kernel::is_floating<Element> ? fma(value, Value{0}, poison) : 0;
        }
        return Extremes<double>{extremes.low + poison, extremes.high + poison};
    });
}

__device__ __noinline__ void add_span(const TraceJob& job, int series, int strip, Span span) {
    job.add(job.sheets[series], strip, span);
}

/// Neighbouring lanes that stay in one strip have their spans joined, and the last adds them.
__device__ void add_spans(const TraceJob& job, int series, int from, int to, Link link) {
    const int lane = own_lane();
    const unsigned have_spans = __ballot_sync(all_lanes, !link.first.empty());
    const unsigned lead_on = __ballot_sync(all_lanes, from == to) & have_spans & have_spans >> 1;
    const int first_joined = 32 - __clz(~lead_on & ((1U << lane) - 1));
    for (int distance = 1; distance < warp_lanes && lead_on != 0; distance *= 2) {
        const Span earlier = kernel::from_lane(link.first, max(lane - distance, first_joined));
        link.first.merge(earlier);
    }
    if (!link.first.empty() && (lead_on >> lane & 1) == 0) {
        add_span(job, series, from, link.first);
    }
    if (!link.second.empty()) {
        add_span(job, series, to, link.second);
    }
}

/// The lanes test a piece each, and then draw together those that are not hidden.
__device__ void draw_together(const Sheet& sheet, const Stroke& stroke) {
    const int lane = own_lane();
    const PixelRange steps = stroke.steps(sheet);
    for (int start = steps.first; start <= steps.last; start += warp_lanes * Stroke::piece) {
        const int first = start + lane * Stroke::piece;
        const PixelRange piece{first, min(first + Stroke::piece - 1, steps.last)};
        for (unsigned open = __ballot_sync(all_lanes, !stroke.is_hidden(sheet, piece)); open != 0;
             open &= open - 1) {
            const int step =
                start + (__ffs(open) - 1) * Stroke::piece + lane / Stroke::lanes_per_step;
            if (step <= steps.last) {
                stroke.draw_step(sheet, step, lane % Stroke::lanes_per_step,
                                 Stroke::lanes_per_step);
            }
        }
    }
}

__device__ __noinline__ void draw_strokes(const TraceJob& job, int series, bool shows,
                                          Segment segment) {
    const Sheet sheet = job.sheets[series];
    const Stroke stroke(segment, job.nib);
    const bool is_long = stroke.steps(sheet).count() > 2 * Stroke::piece;
    if (shows && !is_long) {
        stroke.draw(sheet);
    }
    for (unsigned waiting = __ballot_sync(all_lanes, shows && is_long); waiting != 0;
         waiting &= waiting - 1) {
        draw_together(sheet, kernel::from_lane(stroke, __ffs(waiting) - 1));
    }
}

/// A warp that follows one series. While the line stays in one strip, each lane only keeps the
/// extremes of what it reads, and so the warp runs at the speed of memory.
class WarpPen {
public:
    __device__ WarpPen(const TraceJob& job, int series) : job_(job), series_(series) {}

    __device__ void trace(std::int64_t index, std::int64_t end) {
        start_at(job_.vertex(series_, index));
        while (index < end) {
            const std::int64_t stop = min(index + leap_length, end);
            if (stop - index == leap_length && stop < job_.samples.y.columns && leap(index)) {
                index = stop;
            }
            for (; index < stop; index += warp_lanes) {
                walk(index + own_lane(), stop);
            }
        }
        let_go();
    }

private:
    __device__ void start_at(const Vertex& vertex) {
        strip_ = vertex.strip;
        span_ = {vertex.row, vertex.row};
        has_moved_ = false;
    }

    __device__ void let_go() {
        if (has_moved_) {
            kernel::merge_lanes(span_);
            if (own_lane() == 0) {
                add_span(job_, series_, strip_, span_);
            }
        }
    }

    /// Each lane gives two vertices. Returns whether all of them are in the strip.
    __device__ bool stay(const Vertex& one, const Vertex& other) {
        if (!__all_sync(all_lanes, strip_ >= 0 && one.strip == strip_ && other.strip == strip_)) {
            return false;
        }
        span_.merge(Span::between(one.row, other.row));
        has_moved_ = true;
        return true;
    }

    /// Takes `leap_length` links at once, if they all stay in the strip.
    __device__ bool leap(std::int64_t index) {
        const Coordinates& samples = job_.samples;
        const auto extremes = [&](const Raster& raster) {
            return scan(raster.at(series_, index + 1 + own_lane()), raster.column_stride,
                        raster.dtype);
        };
        const auto last = static_cast<double>(index + leap_length);
        const Extremes<double> x =
            samples.has_x() ? extremes(samples.x) : Extremes<double>{last, last};
        const Extremes<double> y = extremes(samples.y);
        return stay(job_.projection({x.low, y.low}), job_.projection({x.high, y.high}));
    }

    /// Takes one link for each lane.
    __device__ void walk(std::int64_t index, std::int64_t stop) {
        const Vertex from = index < stop ? job_.vertex(series_, index) : Vertex{};
        const Vertex to = index < stop ? job_.vertex(series_, index + 1) : Vertex{};
        if (stay(from, to)) {
            return;
        }
        let_go();
        const Link link(job_.projection, from, to);
        add_spans(job_, series_, from.strip, to.strip, link);
        Segment segment;
        const bool shows = link.is_stroke && job_.shows(job_.sheets[series_], from, to, segment);
        if (__any_sync(all_lanes, shows)) {
            draw_strokes(job_, series_, shows, segment);
        }
        start_at({{},
                  __shfl_sync(all_lanes, to.strip, warp_lanes - 1),
                  __shfl_sync(all_lanes, to.row, warp_lanes - 1)});
    }

    const TraceJob& job_;
    const int series_;
    /// That of the next sample, which `span_` already holds.
    int strip_ = -1;
    Span span_;
    bool has_moved_ = false;
};

/// Neighbouring warps take the same samples of different series, which often share cache lines.
__global__ void __launch_bounds__(block_warps* warp_lanes, 8)
    trace_kernel(const __grid_constant__ TraceJob job, std::int64_t share) {
    const unsigned warp = blockIdx.x * block_warps + threadIdx.x / warp_lanes;
    const std::int64_t begin = job.begin + warp / job.sheets.count * share;
    if (begin < job.end) {
        WarpPen(job, static_cast<int>(warp % job.sheets.count))
            .trace(begin, min(begin + share, job.end));
    }
}

}  // namespace

void trace_on_cuda(const core::Queue& queue, const TraceJob& job) {
    constexpr std::int64_t wanted_warps = 1 << 14;
    const std::int64_t links = job.end - job.begin;
    const std::int64_t even_share = kernel::ceil_div(links * job.sheets.count, wanted_warps);
    const std::int64_t unit = even_share > leap_length ? leap_length : warp_lanes;
    const std::int64_t share = kernel::ceil_div(even_share, unit) * unit;
    const std::int64_t warps = kernel::ceil_div(links, share) * job.sheets.count;
    kernel::launch(queue, trace_kernel,
                   static_cast<unsigned>(kernel::ceil_div<std::int64_t>(warps, block_warps)),
                   block_warps * warp_lanes, job, share);
}

}  // namespace lightwell::plot

LIGHTWELL_CUDA_KERNEL(lightwell::plot::TraceJob);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::DrawSpans);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::MapFullTiles);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PaintSheets);
