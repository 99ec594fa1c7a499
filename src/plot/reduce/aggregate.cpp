#include "plot/reduce/aggregate.hpp"

#include <algorithm>
#include <bit>

#include "core/trace.hpp"
#include "kernel/bundle.hpp"
#include "plot/reduce/small_color_cells.hpp"

namespace lightwell::plot {
namespace {

using kernel::ceil_div;

/// The most elements that so many neighbouring cells can touch.
std::int64_t reach(const AxisMap& map, int cells) {
    const Fixed length = ceil_div<Fixed>(map.length(), map.count()) * cells;
    return ceil_div(length, fixed_one) + (map.is_whole() ? 0 : 1);
}

/// The plan depends on nothing about the device, so that neither do the sums.
AggregateJob plan(const Raster& raster, const AxisMap& across, const AxisMap& down) {
    constexpr std::int64_t blocks_to_fill_a_gpu = 4096;
    constexpr std::int64_t fewest_part_rows = 8;
    AggregateJob job{.raster = raster, .across = across, .down = down};

    const Fixed cell_width = ceil_div<Fixed>(across.length(), across.count());
    const Fixed room = (tile_columns - (across.is_whole() ? 0 : 1)) * fixed_one;
    const auto fitting = static_cast<int>(std::clamp<Fixed>(room / cell_width, 1, block_threads));
    job.cells_per_block = ceil_div(across.count(), ceil_div(across.count(), fitting));
    const std::int64_t useful_lanes =
        std::min<std::int64_t>({max_lanes, block_threads / job.cells_per_block,
                                ceil_div<Fixed>(cell_width, 2 * fixed_one)});
    job.lanes = static_cast<int>(std::bit_floor(static_cast<unsigned>(useful_lanes)));

    const std::int64_t blocks = std::int64_t{job.blocks_across()} * down.count();
    const std::int64_t parts = std::max<std::int64_t>(1, blocks_to_fill_a_gpu / blocks);
    const std::int64_t columns = reach(across, job.cells_per_block);
    const std::int64_t rows = reach(down, 1);
    job.part_columns =
        ceil_div<std::int64_t>(ceil_div(columns, parts), tile_columns) * tile_columns;
    job.column_parts = static_cast<int>(ceil_div(columns, job.part_columns));
    job.part_rows = ceil_div(rows, parts / job.column_parts);
    job.part_rows =
        job.part_rows < rows ? ceil_div(job.part_rows, fewest_part_rows) * fewest_part_rows : rows;
    job.row_parts = static_cast<int>(ceil_div(rows, job.part_rows));
    return job;
}

void run_blocks([[maybe_unused]] const core::Queue& queue, const AggregateJob& job) {
#if LIGHTWELL_WITH_CUDA
    if (queue.is_cuda()) {
        aggregate_on_cuda(queue, job);
        return;
    }
#endif
    aggregate_on_host(job);
}

/// Returns whether the job suits that kernel, which only a GPU gains by.
template <int Reach>
bool run_small_color_cells(const core::Queue& queue, const AggregateJob& job) {
    const AverageSmallColorCells<Reach> each{job};
    const bool suits = queue.is_cuda() && each.is_possible();
    if (suits) {
        kernel::for_each(queue, {job.across.count(), job.down.count()}, each);
    }
    return suits;
}

/// Whether it is so little work that it can share a launch, and its mending another.
bool is_small(const AggregateJob& job) {
    constexpr std::int64_t most_elements = 1 << 20;
    const std::int64_t elements =
        (job.across.length() / fixed_one) * (job.down.length() / fixed_one);
    return elements <= most_elements && job.parts == nullptr && Mender::takes_one_launch(job);
}

void run_small_jobs(const core::Queue& queue, std::span<const AggregateJob> jobs) {
#if LIGHTWELL_WITH_CUDA
    if (queue.is_cuda() && jobs.size() > 1) {
        aggregate_floats_on_cuda(queue, jobs);
        return;
    }
#endif
    for (const AggregateJob& job : jobs) {
        run_blocks(queue, job);
    }
}

}  // namespace

bool weighs_by_alpha(const Raster& raster, Reduction reduction) {
    return raster.channels == 4 && reduction == Reduction::mean;
}

void Aggregator::run(const core::Queue& queue, const Raster& array, const AggregateRequest& request,
                     SharedRange* range, const Mending& mending, kernel::Bundle* bundle) {
    const core::TraceRange trace("aggregate");
    Raster raster = array;
    raster.channels = request.of_magnitude ? 1 : array.channels;
    const bool transpose = reads_better_transposed(raster, request.y.length() / fixed_one,
                                                   request.x.length() / fixed_one);
    AggregateJob job = transpose ? plan(raster.transposed(), request.y, request.x)
                                 : plan(raster, request.x, request.y);
    job.reduction = request.reduction;
    job.weighs_by_alpha = weighs_by_alpha(raster, request.reduction);
    job.of_magnitude = request.of_magnitude;
    job.range = range;

    const DType dtype = kernel::value_dtype(raster.dtype);
    const bool is_float = dtype == DType::float32;
    const std::int64_t size = size_of(dtype);
    const kernel::Grid cells{job.across.count(), std::int64_t{job.down.count()} * raster.channels};
    values_.reserve(queue, cells.width * cells.height * size);
    job.values = values_.data();
    if (const int parts = job.row_parts * job.column_parts; parts > 1) {
        const std::int64_t tally = is_float ? sizeof(Tally<float>) : sizeof(Tally<double>);
        parts_.reserve(queue, cells.width * cells.height * parts * tally);
        job.parts = parts_.data();
    }

    mender_.prepare(queue, mending, job);
    bundle = is_small(job) ? bundle : nullptr;
    if (bundle != nullptr && raster.dtype == DType::float32 && !job.of_magnitude) {
        bundle->add<run_small_jobs>(job);
    } else if (!run_small_color_cells<3>(queue, job) && !run_small_color_cells<4>(queue, job)) {
        run_blocks(queue, job);
    }
    if (job.parts != nullptr && is_float) {
        kernel::for_each(queue, cells, MergeParts<float>{job});
    } else if (job.parts != nullptr) {
        kernel::for_each(queue, cells, MergeParts<double>{job});
    }
    mender_.run(queue, mending, job, bundle);

    const Raster planes{.data = values_.data(),
                        .dtype = dtype,
                        .channels = raster.channels,
                        .rows = job.down.count(),
                        .columns = cells.width,
                        .row_stride = cells.width * size,
                        .column_stride = size,
                        .channel_stride = job.down.count() * cells.width * size};
    result_ = (transpose ? planes.transposed() : planes).with_mask(array.mask());
}

}  // namespace lightwell::plot
