#include "plot/layers/image/image_reducer.hpp"

#include <limits>

#include "core/trace.hpp"

namespace lightwell::plot {

PlacedImage PlacedImage::within(const Rect& clip, const Raster& array, const Limits& edges,
                                const ImageOptions& options) {
    const Raster distinct = array.distinct();
    const int border = options.interpolation == Interpolation::bilinear ? 1 : 0;
    const Placement x =
        place(distinct.columns, edges.x.from, edges.x.to, clip.x, clip.right(), border);
    const Placement y =
        place(distinct.rows, edges.y.from, edges.y.to, clip.y, clip.bottom(), border);
    const Rect rect{x.first_pixel, y.first_pixel, x.pixels.count(), y.pixels.count()};
    return {x, y, rect,
            !rect.empty() && options.reduction != Reduction::nearest && (x.reduces || y.reduces)};
}

Limits in_pixels(const Limits& edges, const Viewport& viewport) {
    return {{viewport.pixel_x(edges.x.from), viewport.pixel_x(edges.x.to)},
            {viewport.pixel_y(edges.y.from), viewport.pixel_y(edges.y.to)}};
}

void ImageReducer::run(const core::Queue& queue, const Raster& array, const PlacedImage& placed,
                       const ImageOptions& options, SharedRange* range) {
    const bool is_complex = options.kind == ImageKind::complex;
    first_.run(queue, array, {placed.x.cells, placed.y.cells, options.reduction, is_complex},
               range);
    tile_ = {first_.result(), {}, options.reduction};
    if (is_complex) {
        complex_means_.run(queue, array, {placed.x.cells, placed.y.cells}, nullptr);
        tile_ = {complex_means_.result(), first_.result(), options.reduction};
    }
}

bool finds_range_by_reducing(const PlacedImage& placed, const ImageOptions& options) {
    return placed.reduces && placed.shows_all() && !options.percentiles &&
           options.norm != Norm::log;
}

void find_image_range(const core::Queue& queue, const Raster& array, const ImageOptions& options,
                      PercentileFinder& percentiles, SharedRange* range) {
    const core::TraceRange trace("find range");
    const Samples samples = Samples::of(array, options.kind == ImageKind::complex);
    const double floor = options.norm == Norm::log ? 0 : -std::numeric_limits<double>::infinity();
    if (options.percentiles) {
        percentiles.run(queue, samples, *options.percentiles, floor, range);
    } else {
        widen_range(queue, samples, floor, range);
    }
}

}  // namespace lightwell::plot
