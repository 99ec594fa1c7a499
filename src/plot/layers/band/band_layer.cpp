#include "plot/layers/band/band_layer.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "core/trace.hpp"
#include "kernel/for_each.hpp"
#include "plot/data/probe.hpp"
#include "plot/layers/band/band_kernels.hpp"
#include "plot/xy/dates.hpp"

namespace lightwell::plot {
namespace {

enum BandSlot : std::uint8_t { band_low_slot, band_high_slot, band_x_slot };

/// Neighbouring threads of a GPU read neighbouring samples.
int band_lanes(const core::Queue& queue) {
    return queue.is_cuda() ? 32 : 1;
}

/// As a row of `count`, of which an array with no axes gives every one.
Input band_input(const char* name, const ArrayView& view, std::int64_t count) {
    if (view.shape.rank() > 0 && view.shape != Dims{count}) {
        core::fail(ErrorKind::invalid_argument,
                   "the band has {0} samples, so {1} must have shape ({0},) or be one number, and "
                   "it has {2}",
                   count, name, to_string(view.shape));
    }
    return {{static_cast<const std::byte*>(view.data),
             view.dtype,
             {1, count, 1},
             {0, view.shape.rank() > 0 ? view.strides[0] : 0, 0}},
            core::Queue::of(view)};
}

void trace_band(const core::Queue& queue, const BandSamples& samples, const Viewport& viewport,
                core::WorkMemory& slices) {
    const core::TraceRange trace("trace band");
    const int slice_count = viewport.area.width * BandSlice::per_pixel;
    const int height = viewport.area.height * BandSlice::steps;
    const std::int64_t bytes = slice_count * std::int64_t{sizeof(BandSlice)};
    slices.reserve(queue, bytes);
    core::fill_zero(queue, slices.data(), bytes);
    const std::int64_t count = samples.count();
    TraceBand job{samples,
                  {viewport.limits.x, viewport.scales.x, slice_count},
                  {viewport.limits.y, viewport.scales.y, height},
                  slice_count,
                  height,
                  slices.as<BandSlice>(),
                  lanes_for(queue, count, 256)};
    if (job.sharers == 1) {
        job.abreast = band_lanes(queue);
        job.pieces_a_lane = static_cast<int>(std::clamp<std::int64_t>(count >> 18, 1, 32));
    }
    const int group = job.abreast * job.pieces_a_lane;
    kernel::for_each(
        queue, {std::max(job.sharers, job.abreast), kernel::ceil_div<std::int64_t>(count, group)},
        job);
}

/// Each edge as a line, which has the other's gaps too.
std::array<std::pair<Coordinates, Hiding>, 2> edges_of(const BandSamples& samples) {
    return {{{{samples.x, samples.high}, {.colors = samples.low}},
             {{samples.x, samples.low}, {.colors = samples.high}}}};
}

struct BandDigest final : Digest {
    Viewport viewport{};
    core::WorkMemory slices;
    std::array<KeptBounds, 2> bounds;
    core::WorkMemory boxes;
    core::WorkMemory overview;

    /// Returns a band of few samples that holds all of this one, in the order of the slots.
    std::vector<Operand> take_overview(const core::Queue& queue, const BandSamples& samples) {
        constexpr std::int64_t most_stretches = 1 << 14;
        const std::int64_t length = kernel::ceil_div(samples.count(), most_stretches);
        const std::int64_t stretches = kernel::ceil_div(samples.count(), length);
        const std::int64_t box_bytes = stretches * std::int64_t{sizeof(SharedBounds)};
        constexpr std::int64_t size = sizeof(BandSample);
        boxes.reserve(queue, box_bytes);
        overview.reserve(queue, 2 * stretches * size);
        core::fill_zero(queue, boxes.data(), box_bytes);
        // On the CPU, as many as make the job seem worth sharing among threads.
        const auto lanes = static_cast<int>(std::min<std::int64_t>(length, 32));
        kernel::for_each(queue, {lanes, stretches},
                         BoxStretches{samples, length, lanes, boxes.as<SharedBounds>()});
        kernel::for_each(queue, {stretches},
                         SampleBoxes{boxes.as<SharedBounds>(), overview.as<BandSample>()});
        const auto part = [&](std::size_t offset) {
            return Operand{
                overview.data() + offset, DType::float64, {1, 2 * stretches, 1}, {0, size, 0}};
        };
        return {part(offsetof(BandSample, low)), part(offsetof(BandSample, high)),
                part(offsetof(BandSample, x))};
    }
};

}  // namespace

BandLayer::BandLayer(std::shared_ptr<SceneSync> sync, const BandOptions& options)
    : Layer2d(std::move(sync), keeping_of(options.copy, options.picture_only)), options_(options) {
    check_opacity(options.opacity);
}

void BandLayer::update(const ArrayView* x, const ArrayView& low, const ArrayView& high) {
    const ArrayView low_view = core::checked(low);
    const ArrayView high_view = core::checked(high);
    const ArrayView leading =
        x != nullptr ? core::checked(*x) : (low_view.shape.rank() > 0 ? low_view : high_view);
    if (leading.shape.rank() != 1) {
        core::fail(ErrorKind::invalid_argument, "a band needs {} of shape (N,), not {}",
                   x != nullptr ? "x" : "low or high", to_string(leading.shape));
    }
    const std::int64_t count = leading.shape[0];
    source().set(std::array{band_input("low", low_view, count),
                            band_input("high", high_view, count),
                            x != nullptr ? band_input("x", leading, count) : Input{}});
}

Digesting BandLayer::digesting(const Plan& plan) const {
    return [plan](const core::Queue& queue, std::span<const Input> inputs, Parcel& parcel) {
        const BandSamples samples{raster_of(inputs[band_x_slot].operand),
                                  raster_of(inputs[band_low_slot].operand),
                                  raster_of(inputs[band_high_slot].operand)};
        auto& digest = parcel.digest_as<BandDigest>();
        digest.viewport = plan.viewport;
        if (!plan.viewport.area.empty()) {
            trace_band(queue, samples, plan.viewport, digest.slices);
        }
        auto* bounds = digest.bounds.data();
        for (const auto& [edge, hiding] : edges_of(samples)) {
            (bounds++)->find(queue, edge, plan, hiding);
        }
        parcel.arrays.operands = digest.take_overview(queue, samples);
    };
}

BandSamples BandLayer::samples() const {
    return {source().raster(band_x_slot), source().raster(band_low_slot),
            source().raster(band_high_slot)};
}

Extent BandLayer::extent() const {
    return {.finds_x = true, .finds_y = true, .counts_x = source().original(band_x_slot).rows == 0};
}

void BandLayer::find_bounds(const core::Queue& queue, Scales scales, SharedBounds* bounds) {
    const auto* digest = source().digest<BandDigest>();
    if (digest != nullptr && digest->bounds[0].widen(queue, scales, bounds) &&
        digest->bounds[1].widen(queue, scales, bounds)) {
        return;
    }
    for (const auto& [edge, hiding] : edges_of(samples())) {
        widen_bounds(queue, {edge, scales, hiding}, bounds);
    }
}

Pixel BandLayer::color(const Style& style) const {
    return with_opacity(options_.color ? pack(*options_.color) : style.series_color(series_),
                        options_.opacity);
}

void BandLayer::add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const {
    if (!options_.label.empty()) {
        entries.push_back({options_.label, color(style), LegendEntry::Symbol::box});
    }
}

void BandLayer::aggregate(const Surface& surface) {
    const auto* digest = source().digest<BandDigest>();
    picker_.set_frame(viewport(), surface.style, 0);
    set_approximate(digest != nullptr && digest->viewport != viewport());
    if (digest == nullptr || is_approximate()) {
        traced_.update({source().version(), viewport()},
                       [&] { trace_band(surface.queue, samples(), viewport(), slices_); });
    }
}

std::optional<ColorScale> BandLayer::shade(const Surface& surface) {
    const auto* digest = source().digest<BandDigest>();
    const core::WorkMemory& slices =
        digest == nullptr || is_approximate() ? slices_ : digest->slices;
    const Canvas canvas = surface.canvas.part(viewport().area);
    kernel::for_each(surface.queue, {canvas.width, canvas.height},
                     ShadeBand{canvas, slices.as<BandSlice>(), color(surface.style)});
    return std::nullopt;
}

std::string BandLayer::probe(const core::Queue& queue, Point at) const {
    const BandSamples all = samples();
    std::optional<Picker::Hit> hit;
    for (const auto& [edge, hiding] : edges_of(all)) {
        hit = hit || source().has_digest() ? hit : picker_.pick(queue, edge, at, hiding);
    }
    if (!hit) {
        return {};
    }
    const auto text = [&](const Raster& raster, AxisScale scale) {
        return as_on_axis(element_text(queue, raster, 0, hit->sample), scale);
    };
    const Scales scales = viewport().scales;
    const std::string reach = text(all.low, scales.y) + " to " + text(all.high, scales.y);
    return all.x.data != nullptr
               ? fmt::format("[{}] = ({}, {})", hit->sample, text(all.x, scales.x), reach)
               : fmt::format("[{}] = {}", hit->sample, reach);
}

}  // namespace lightwell::plot
