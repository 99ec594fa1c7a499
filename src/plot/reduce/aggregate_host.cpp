#include <algorithm>
#include <array>

#include "kernel/parallel.hpp"
#include "plot/reduce/aggregate_job.hpp"
#include "plot/reduce/load_run.hpp"

namespace lightwell::plot {
namespace {

template <class Value>
using Run = std::array<Value, tile_columns>;

template <class Value>
void clear(ColumnTallies<Value>& columns, int count) {
    const Tally<Value> empty;
    std::fill_n(columns.sum, count, empty.sum);
    std::fill_n(columns.low, count, empty.finite.low);
    std::fill_n(columns.high, count, empty.finite.high);
}

template <class Value>
LIGHTWELL_VECTORIZED void widen_columns(ColumnTallies<Value>& __restrict columns,
                                        const Value* __restrict values, int count) {
    for (int at = 0; at < count; ++at) {
        Extremes<Value> finite{columns.low[at], columns.high[at]};
        finite.template add<true>(values[at]);
        columns.low[at] = finite.low;
        columns.high[at] = finite.high;
    }
}

template <class Value>
LIGHTWELL_VECTORIZED void add_to_columns(ColumnTallies<Value>& __restrict columns,
                                         const Value* __restrict values, int count, Value weight) {
    for (int at = 0; at < count; ++at) {
        columns.sum[at] += values[at] * weight;
    }
}

template <class Value>
void tally_down(const AggregateJob& job, const Block& block, IndexRange tile,
                ColumnTallies<Value>& columns) {
    const Raster& raster = job.raster;
    const auto count = static_cast<int>(tile.end - tile.begin);
    Run<Value> buffer;
    Run<Value> weighted;
    clear(columns, count);
    for (std::int64_t row = block.rows.begin; row < block.rows.end; ++row) {
        const Value* values = values_of_run(raster, raster.at(row, tile.begin, block.channel),
                                            count, job.of_magnitude, buffer.data());
        if (job.is_weighted(block)) {
            load_run(raster.at(row, tile.begin, 3), raster.dtype, raster.column_stride, count,
                     weighted.data());
            for (int at = 0; at < count; ++at) {
                weighted[at] *= values[at];
            }
            values = weighted.data();
        }
        const Value weight =
            static_cast<Value>(block.row_cell.overlap(row)) * job.down.weight_unit();
        widen_columns(columns, values, count);
        if (job.is_one_sided()) {
            std::transform(values, values + count, weighted.begin(),
                           [&](Value value) { return job.one_sided(value); });
            values = weighted.data();
        }
        add_to_columns(columns, values, count, weight);
    }
}

/// Returns the extremes of what the block read.
template <class Value>
Extremes<Value> run_block(const AggregateJob& job, const Block& block) {
    ColumnTallies<Value> columns;
    std::array<Tally<Value>, block_threads> threads;
    for (std::int64_t at = block.columns.begin; at < block.columns.end; at += tile_columns) {
        const IndexRange tile{at, std::min(at + tile_columns, block.columns.end)};
        tally_down(job, block, tile, columns);
        for (int index = 0; index < block.cells; ++index) {
            const Cell cell = job.across.cell(block.first_x + index);
            for (int lane = 0; lane < job.lanes; ++lane) {
                threads[index * job.lanes + lane].merge(
                    job.tally_across(columns, tile, cell, lane));
            }
        }
    }
    Extremes<Value> finite;
    for (int index = 0; index < block.cells; ++index) {
        Tally<Value>* lanes = &threads[index * job.lanes];
        for (int distance = job.lanes / 2; distance > 0; distance /= 2) {
            for (int lane = 0; lane < distance; ++lane) {
                lanes[lane].merge(lanes[lane + distance]);
            }
        }
        const int x = block.first_x + index;
        job.store(block, x, job.across.cell(x), lanes[0]);
        finite.widen(lanes[0].finite.low, lanes[0].finite.high);
    }
    return finite;
}

template <class Value>
void aggregate(const AggregateJob& job) {
    const std::int64_t across = job.blocks_across();
    const std::int64_t down = std::int64_t{job.down.count()} * job.row_parts;
    const auto run_blocks = [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t index = begin; index < end; ++index) {
            const auto row = static_cast<int>(index / across);
            const Block block = job.block(static_cast<int>(index % across), row / job.row_parts,
                                          row % job.row_parts);
            const Extremes<Value> finite = run_block<Value>(job, block);
            if (job.range != nullptr) {
                job.range->include(finite);
            }
        }
    };
    kernel::parallel_for(across * down, job.part_rows * job.part_columns, run_blocks);
}

}  // namespace

void aggregate_on_host(const AggregateJob& job) {
    const bool is_float = kernel::fits_float(job.raster.dtype);
    (is_float ? aggregate<float> : aggregate<double>)(job);
}

}  // namespace lightwell::plot
