#include "plot/layers/line/crowd_tracer.hpp"

#include <algorithm>

#include "core/trace.hpp"
#include "kernel/for_each.hpp"
#include "plot/layers/line/crowd_kernels.hpp"

namespace lightwell::plot {
namespace {

/// Any more, and two samples could fall in neighbouring strips, where they make no stroke.
constexpr double most_links_a_pixel = 3.5;

Crowd crowd_of(const core::Queue& queue, const Coordinates& samples, const Viewport& viewport,
               double width) {
    const Nib nib(width);
    const Projection projection(viewport, nib.reach);
    const auto [begin, end] = links_in_view(samples, viewport, projection);
    // A warp takes a cell together, while a CPU pays for each of its pixels.
    const int cell_shift = queue.is_cuda() ? 5 : 3;
    return {samples,
            projection,
            nib,
            viewport.area.width,
            viewport.area.height,
            static_cast<int>(samples.y.rows),
            begin,
            static_cast<int>(std::min<std::int64_t>(end - begin, 1 << 30)),
            cell_shift};
}

}  // namespace

int CrowdTracer::capacity(const core::Queue& queue, const Coordinates& samples,
                          const Viewport& viewport, double width) {
    // In a larger picture, floats are coarse enough for a stroke to lose a faint edge.
    constexpr int longest_side = 8192;
    constexpr std::int64_t most_bytes = 1 << 26;
    constexpr std::int64_t most_series = 1024;
    const Crowd crowd = crowd_of(queue, samples, viewport, width);
    const double density = samples.has_x() ? static_cast<double>(crowd.links) / crowd.width
                                           : 1 / std::abs(viewport.x().gain);
    if (std::max(crowd.width, crowd.height) > longest_side || density > most_links_a_pixel ||
        density * 2 * crowd.nib.reach > Crowd::most_near - 4 ||
        (!samples.has_x() && viewport.scales.x == AxisScale::log)) {
        return 0;
    }
    const std::int64_t bytes_a_word =
        std::int64_t{crowd.links} * Crowd::word_bits * std::int64_t{sizeof(Crowd::Piece) + 4} +
        std::int64_t{crowd.width} * crowd.cells_up() * 4;
    return static_cast<int>(std::min(most_bytes / bytes_a_word * Crowd::word_bits, most_series));
}

const std::uint32_t* CrowdTracer::run(const core::Queue& queue, const Coordinates& samples,
                                      const Viewport& viewport, const Looks& looks, Tint* tints) {
    const core::TraceRange range("trace many lines");
    Crowd crowd = crowd_of(queue, samples, viewport, looks.width);
    const std::int64_t pieces = std::int64_t{crowd.links} * crowd.series_count;
    const std::int64_t marks = std::int64_t{crowd.width} * crowd.cells_up() * crowd.words();
    const std::int64_t zeroed = crowd.width * std::int64_t{sizeof(Crowd::Column)} + marks * 4 + 4;
    const std::int64_t bytes =
        pieces * std::int64_t{sizeof(Crowd::Piece) + 4} + zeroed + std::ssize(looks.colors) * 4;
    // A view that widens a little with every frame must not allocate for each.
    memory_.reserve(queue, memory_.holds(queue, bytes) ? bytes : bytes + bytes / 8);
    crowd.pieces = memory_.as<Crowd::Piece>();
    crowd.columns = reinterpret_cast<Crowd::Column*>(crowd.pieces + pieces);
    crowd.marks = reinterpret_cast<std::uint32_t*>(crowd.columns + crowd.width);
    crowd.is_refused = crowd.marks + marks;
    Pixel* colors = crowd.is_refused + 1;
    crowd.inverse_squares = reinterpret_cast<float*>(colors + looks.colors.size());
    core::fill_zero(queue, crowd.columns, zeroed);
    core::upload_table(queue, colors, looks.colors.data(), std::ssize(looks.colors) * 4);

    kernel::for_each(queue, {crowd.links, samples.has_x() ? samples.x.distinct().rows : 1},
                     FindCrowdColumns{crowd, samples.has_x()});
    kernel::for_each(queue, {crowd.series_count, crowd.links}, MarkCrowd{crowd});
    // A pen of one pixel covers none in full, unless it runs through the very centre.
    const bool may_hide =
        looks.opacity == 1 && looks.width > 1 &&
        std::ranges::all_of(looks.colors, [](Pixel color) { return alpha_of(color) == 255; });
    kernel::for_each(queue, {crowd.height, crowd.width},
                     PaintCrowd{crowd, colors, looks.opacity, may_hide, tints});
    return samples.has_x() ? crowd.is_refused : nullptr;
}

}  // namespace lightwell::plot
