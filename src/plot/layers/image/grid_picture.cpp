#include "plot/layers/image/grid_picture.hpp"

#include <algorithm>

#include "core/trace.hpp"
#include "kernel/for_each.hpp"
#include "plot/data/probe.hpp"
#include "plot/layers/image/grid_kernels.hpp"

namespace lightwell::plot {
namespace {

/// A plane of computed values for each channel.
Raster grid_planes(const core::Queue& queue, const Raster& like, std::int64_t columns,
                   std::int64_t rows, core::WorkMemory& memory) {
    const DType dtype = kernel::value_dtype(like.dtype);
    const std::int64_t size = size_of(dtype);
    const std::int64_t plane = rows * columns * size;
    memory.reserve(queue, plane * like.channels);
    return Raster{memory.data(), dtype, like.channels, rows, columns, columns * size, size, plane}
        .with_mask(like.mask());
}

}  // namespace

void GridPicture::lay_out(const core::Queue& queue, const Raster& array, const GridLayout& layout,
                          bool picks) {
    forget();
    const Raster distinct = array.distinct();
    size_ = {layout.x.pixels, layout.y.pixels};
    across_.update(queue, layout.x, distinct.columns, distinct.rows, picks);
    down_.update(queue, layout.y, distinct.rows, distinct.columns, picks);
}

template <class Value>
Raster GridPicture::run_as(const core::Queue& queue, const Raster& array, const Pass& pass,
                           core::WorkMemory& pixels) {
    constexpr std::int64_t cells_at_a_corner = 4;
    const GridCells& across = across_.get();
    const GridCells& down = down_.get();
    const bool always_mends = pass.mending.spoilt == Spoilt::mended;
    Raster raster = array;
    raster.channels = pass.of_magnitude ? 1 : array.channels;
    const Raster cells = grid_planes(queue, raster, across.capacity, down.capacity, cells_);
    const kernel::Grid beside{across.pieces, down.capacity + down.pieces};
    const kernel::Grid below{across.capacity, down.pieces};
    pieces_.reserve(queue, (beside.width * beside.height + below.width * below.height) *
                               std::int64_t{sizeof(Moments<Value>)});

    std::uint32_t* spoilt = spoilt_.next(queue);
    ReduceGridCells<Value> job;
    job.first = {.raster = raster,
                 .across = AxisMap::of_elements(0, across.capacity),
                 .down = AxisMap::of_elements(0, down.capacity),
                 .reduction = pass.reduction,
                 .weighs_by_alpha = pass.weighs_by_alpha,
                 .of_magnitude = pass.of_magnitude,
                 .values = cells_.data(),
                 .infinities_spoil = !always_mends && pass.reduction == Reduction::mean,
                 // Here it only says that the values are phases.
                 .spans = pass.mending.cycle ? cells_.data() : nullptr};
    job.most_spoilt = always_mends ? -1 : cells_at_a_corner;
    job.spoilt = spoilt;
    job.still_spoilt = always_mends ? nullptr : spoilt;
    job.cycle = pass.mending.cycle.value_or(ColorScale{});
    job.moments = pieces_.data();
    job.across = across;
    job.down = down;
    const auto launch = [&](int first_x, int first_y, kernel::Grid grid) {
        job.first_x = first_x;
        job.first_y = first_y;
        kernel::for_each(queue, grid, job);
    };
    launch(across.capacity, 0, beside);
    launch(0, down.capacity, below);
    launch(0, 0, {across.capacity, down.capacity});
    if (!always_mends && kernel::is_floating_dtype(array.dtype)) {
        job.still_spoilt = nullptr;
        job.revisits = true;
        launch(0, 0, {across.capacity, down.capacity});
    }

    const Raster result = grid_planes(queue, raster, size_.width, size_.height, pixels);
    kernel::for_each(queue, {size_.width, size_.height},
                     SpreadGridCells<Value>{cells, across.pixels, down.pixels, result});
    return result;
}

Raster GridPicture::run(const core::Queue& queue, const Raster& array, const Pass& pass,
                        core::WorkMemory& pixels) {
    return kernel::fits_float(array.dtype) ? run_as<float>(queue, array, pass, pixels)
                                           : run_as<double>(queue, array, pass, pixels);
}

void GridPicture::reduce(const core::Queue& queue, const Raster& array, const GridLayout& layout,
                         const ImageOptions& options, const SharedRange* range) {
    const core::TraceRange trace("aggregate");
    const Shrinking shrinking = Shrinking::of(array, options);
    const bool picks = shrinking.reduction == Reduction::nearest;
    lay_out(queue, array, layout, picks);
    // The mean of one element is that element.
    const Reduction reduction = picks ? Reduction::mean : shrinking.reduction;
    const bool is_complex = options.kind == ImageKind::complex;
    Pass pass{reduction, weighs_by_alpha(array, reduction), is_complex, {Spoilt::mended_if_many}};
    if (shrinking.is_circular) {
        pass.mending.cycle = {.has_vmin = options.vmin.has_value(),
                              .has_vmax = options.vmax.has_value(),
                              .vmin = options.vmin.value_or(0),
                              .vmax = options.vmax.value_or(0),
                              .found = range,
                              .spacing = {options.norm}};
    }
    tile_ = {run(queue, array, is_complex ? Pass{} : pass, values_),
             is_complex ? run(queue, array, pass, magnitudes_) : Raster{}, reduction};
    made_for_ = {layout, shrinking};
}

void GridPicture::pick(const core::Queue& queue, const Tile& overview, const GridLayout& layout) {
    lay_out(queue, overview.values, layout, true);
    const Raster& magnitudes = overview.magnitudes;
    tile_ = {run(queue, overview.values, {}, values_),
             magnitudes.empty() ? Raster{} : run(queue, magnitudes, {}, magnitudes_),
             overview.reduction};
}

void GridPicture::paint_within(const core::Queue& queue, const DeepCanvas& view,
                               core::WorkMemory& spare, const std::function<void()>& paint) const {
    const auto [width, height] = size_;
    const std::int64_t pixels = std::int64_t{width} * height;
    const std::int64_t fine_bytes = view.is_deep() ? pixels * std::int64_t{sizeof(HalfPixel)} : 0;
    spare.reserve(queue, fine_bytes + pixels * std::int64_t{sizeof(Pixel)});
    const DeepCanvas aside{
        {reinterpret_cast<Pixel*>(spare.data() + fine_bytes), width, width, height},
        view.is_deep() ? spare.as<HalfPixel>() : nullptr,
        width};
    const auto copy = [&](const DeepCanvas& from, const DeepCanvas& to) {
        kernel::for_each(queue, {size_.width, size_.height},
                         CopyBeyondGrid{across_.get().pixels, down_.get().pixels, from, to});
    };
    copy(view, aside);
    paint();
    copy(aside, view);
}

std::string GridPicture::element_text_at(const core::Queue& queue, Point pixel) const {
    const auto x = static_cast<int>(std::clamp<double>(pixel.x, 0, size_.width - 1));
    const auto y = static_cast<int>(std::clamp<double>(pixel.y, 0, size_.height - 1));
    const bool is_exact = !weighs_by_alpha(tile_.values, tile_.reduction) &&
                          across_.is_one_element(queue, x) && down_.is_one_element(queue, y);
    return is_exact ? element_text(queue, tile_.values, y, x) : std::string();
}

}  // namespace lightwell::plot
