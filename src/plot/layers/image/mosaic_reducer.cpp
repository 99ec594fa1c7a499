#include "plot/layers/image/mosaic_reducer.hpp"

#include <algorithm>
#include <limits>

#include "core/trace.hpp"
#include "kernel/for_each.hpp"
#include "plot/layers/image/mosaic_kernels.hpp"
#include "plot/reduce/flatten.hpp"

namespace lightwell::plot {
namespace {

/// It depends on nothing about the device, so that neither do the sums.
int parts_of_mosaic_cells(const MosaicJob& job) {
    constexpr std::int64_t threads_to_fill_a_gpu = 1 << 17;
    constexpr std::int64_t most_parts = 1 << 14;
    constexpr std::int64_t fewest_elements = 256;
    const auto elements = [](const MosaicAxis& axis, const AxisMap& map) {
        const Fixed end = axis.without_padding(map.begin() + map.length());
        return (end - axis.without_padding(map.begin())) / fixed_one;
    };
    const std::int64_t all = elements(job.mosaic.across, job.x) * elements(job.mosaic.down, job.y);
    const std::int64_t threads = std::min(threads_to_fill_a_gpu, all / fewest_elements);
    const std::int64_t cells = std::int64_t{job.x.count()} * job.y.count();
    return static_cast<int>(std::clamp<std::int64_t>(threads / cells, 1, most_parts));
}

template <class Value>
void reduce_mosaic(const core::Queue& queue, MosaicJob job, core::WorkMemory& tallies) {
    const kernel::Grid cells{job.x.count(), job.y.count()};
    job.parts = job.takes_nearest ? 1 : parts_of_mosaic_cells(job);
    if (job.parts > 1) {
        constexpr std::int64_t size = sizeof(MosaicTally<Value>);
        tallies.reserve(queue, cells.width * cells.height * job.parts * size);
        job.tallies = tallies.data();
        kernel::for_each(queue, {cells.width, cells.height * job.parts}, ReduceMosaic<Value>{job});
        job.merges = true;
    }
    kernel::for_each(queue, cells, ReduceMosaic<Value>{job});
}

}  // namespace

void MosaicReducer::run(const core::Queue& queue, const Mosaic& mosaic, const PlacedImage& placed,
                        Method method) {
    const core::TraceRange trace("aggregate");
    MosaicJob job{mosaic, placed.x.cells, placed.y.cells, method.takes_nearest,
                  method.weighs_by_alpha};
    const DType dtype = kernel::value_dtype(mosaic.first.dtype);
    const std::int64_t row = job.x.count() * size_of(dtype);
    const std::int64_t plane = job.y.count() * row;
    planes_.reserve(queue, (mosaic.first.channels + 1) * plane);
    job.planes = planes_.data();
    (dtype == DType::float32 ? reduce_mosaic<float> : reduce_mosaic<double>)(queue, job, tallies_);
    cells_ = {.data = planes_.data(),
              .dtype = dtype,
              .channels = mosaic.first.channels,
              .rows = job.y.count(),
              .columns = job.x.count(),
              .row_stride = row,
              .column_stride = size_of(dtype),
              .channel_stride = plane};
    placed_ = placed;
    method_ = method;
}

void widen_by_batch(const core::Queue& queue, const Operand& batch, SharedRange* range) {
    if (const Flattened flat(batch.view()); flat.fits_a_raster()) {
        widen_range(queue, Samples::of(flat.raster()), -std::numeric_limits<double>::infinity(),
                    range);
        return;
    }
    // With gaps along four axes, it is read in slices across the shortest.
    const Operand distinct = batch.distinct();
    const auto* shortest = std::ranges::min_element(distinct.shape, {}, [](std::int64_t count) {
        return count > 1 ? count : std::numeric_limits<std::int64_t>::max();
    });
    const auto axis = static_cast<int>(shortest - distinct.shape.begin());
    Operand slice = distinct;
    slice.shape[axis] = 1;
    for (std::int64_t index = 0; index < *shortest; ++index) {
        slice.data = distinct.data + index * distinct.strides[axis];
        widen_by_batch(queue, slice, range);
    }
}

}  // namespace lightwell::plot
