#include <cub/block/block_reduce.cuh>

#include "kernel/bundle.cuh"
#include "plot/reduce/aggregate_job.hpp"
#include "plot/reduce/magnitude.hpp"

namespace lightwell::plot {
namespace {

constexpr int columns_per_thread = tile_columns / block_threads;

enum class Summand { plain, one_sided, times_alpha, magnitude };

/// Adds `Rows` rows to a thread's columns, with every load issued before the first is used.
template <class Element, Summand Kind, int Rows, class Value>
__device__ __forceinline__ void add_rows(const AggregateJob& job, const Block& block,
                                         std::int64_t row,
                                         const std::byte* (&addresses)[columns_per_thread],
                                         Tally<Value> (&tallies)[columns_per_thread]) {
    const std::int64_t to_alpha = (3 - block.channel) * job.raster.channel_stride;
    Value values[Rows][columns_per_thread];
#pragma unroll
    for (int step = 0; step < Rows; ++step) {
#pragma unroll
        for (int slot = 0; slot < columns_per_thread; ++slot) {
            values[step][slot] = kernel::to_value(kernel::load<Element>(addresses[slot]));
            if constexpr (Kind == Summand::times_alpha) {
                values[step][slot] *=
                    kernel::to_value(kernel::load<Element>(addresses[slot] + to_alpha));
            } else if constexpr (Kind == Summand::magnitude) {
                const std::byte* other = addresses[slot] + job.raster.channel_stride;
                values[step][slot] =
                    magnitude(values[step][slot], kernel::to_value(kernel::load<Element>(other)));
            }
            addresses[slot] += job.raster.row_stride;
        }
    }
#pragma unroll
    for (int step = 0; step < Rows; ++step) {
        // Only a cell's first and last row can be partly outside it.
        const int overlap =
            // NOLINTNEXTLINE(misc-redundant-expression): a lone row is both
            step == 0 || step == Rows - 1 ? block.row_cell.overlap(row + step) : int{fixed_one};
        const Value weight = static_cast<Value>(overlap) * job.down.weight_unit();
#pragma unroll
        for (int slot = 0; slot < columns_per_thread; ++slot) {
            const Value value = values[step][slot];
            tallies[slot].sum +=
                (Kind == Summand::one_sided ? job.one_sided(value) : value) * weight;
            tallies[slot].finite.template add<kernel::is_floating<Element>>(value);
        }
    }
}

/// Adds rows in batches of each size in turn, for as long as the block has that many left.
template <class Element, Summand Kind, int Rows, int... Fewer, class Value>
__device__ __forceinline__ void add_batches(const AggregateJob& job, const Block& block,
                                            std::int64_t row,
                                            const std::byte* (&addresses)[columns_per_thread],
                                            Tally<Value> (&tallies)[columns_per_thread]) {
#pragma unroll 1
    for (; row + Rows <= block.rows.end; row += Rows) {
        add_rows<Element, Kind, Rows>(job, block, row, addresses, tallies);
    }
    if constexpr (sizeof...(Fewer) > 0) {
        add_batches<Element, Kind, Fewer...>(job, block, row, addresses, tallies);
    }
}

/// Each batch is a round trip to memory, so they are as large as the registers allow.
template <class Element, Summand Kind, class Value>
__device__ __forceinline__ void add_all_rows(const AggregateJob& job, const Block& block,
                                             const std::byte* (&addresses)[columns_per_thread],
                                             Tally<Value> (&tallies)[columns_per_thread]) {
    const std::int64_t row = block.rows.begin;
    if constexpr (Kind == Summand::times_alpha || Kind == Summand::magnitude) {
        add_batches<Element, Kind, 1>(job, block, row, addresses, tallies);
    } else if constexpr (Kind == Summand::plain && std::is_same_v<Element, float>) {
        add_batches<Element, Kind, 6, 4, 2, 1>(job, block, row, addresses, tallies);
    } else {
        add_batches<Element, Kind, 4, 1>(job, block, row, addresses, tallies);
    }
}

/// Tallies 32-bit integers without doubles, which most GPUs are slow at. It returns false, and
/// changes nothing, if they are so large that a sum of doubles would have been rounded.
template <class Element>
__device__ __forceinline__ bool add_integers(const AggregateJob& job, const Block& block,
                                             const std::byte* (&addresses)[columns_per_thread],
                                             Tally<double> (&tallies)[columns_per_thread]) {
    std::uint64_t sums[columns_per_thread] = {};
    Element lows[columns_per_thread];
    Element highs[columns_per_thread];
#pragma unroll
    for (int slot = 0; slot < columns_per_thread; ++slot) {
        lows[slot] = std::numeric_limits<Element>::max();
        highs[slot] = std::numeric_limits<Element>::min();
    }
    const std::int64_t rows = block.rows.end - block.rows.begin;
#pragma unroll 4
    for (std::int64_t row = 0; row < rows; ++row) {
        const int overlap = block.row_cell.overlap(block.rows.begin + row);
#pragma unroll
        for (int slot = 0; slot < columns_per_thread; ++slot) {
            const auto value = kernel::load<Element>(addresses[slot] + row * job.raster.row_stride);
            sums[slot] += static_cast<std::uint64_t>(std::int64_t{value} * overlap);
            lows[slot] = min(lows[slot], value);
            highs[slot] = max(highs[slot], value);
        }
    }
    std::int64_t largest = 0;
#pragma unroll
    for (int slot = 0; slot < columns_per_thread; ++slot) {
        largest = max(largest, max(-std::int64_t{lows[slot]}, std::int64_t{highs[slot]}));
    }
    constexpr std::int64_t room = std::int64_t{1}
                                  << (std::numeric_limits<double>::digits - fixed_bits);
    if (rows <= 0 || rows > fixed_one || largest * rows > room) {
        return false;
    }
#pragma unroll
    for (int slot = 0; slot < columns_per_thread; ++slot) {
        tallies[slot] = {
            static_cast<double>(static_cast<std::int64_t>(sums[slot])) * job.down.weight_unit(),
            {static_cast<double>(lows[slot]), static_cast<double>(highs[slot])}};
    }
    return true;
}

template <class Element, bool OfMagnitude, class Value>
__device__ __forceinline__ void tally_down(const AggregateJob& job, const Block& block,
                                           IndexRange tile, ColumnTallies<Value>& columns) {
    const int last = static_cast<int>(tile.end - tile.begin) - 1;
    const std::byte* corner = job.raster.at(block.rows.begin, tile.begin, block.channel);
    const std::byte* addresses[columns_per_thread];
    Tally<Value> tallies[columns_per_thread];
#pragma unroll
    for (int slot = 0; slot < columns_per_thread; ++slot) {
        // Past the tile's end a thread reads the last column again, which costs less than a branch.
        const int column = min(static_cast<int>(threadIdx.x) + slot * block_threads, last);
        addresses[slot] = corner + column * job.raster.column_stride;
    }
    if constexpr (OfMagnitude) {
        kernel::visit_dtype(job.raster.dtype, [&](auto type) {
            if constexpr (std::is_same_v<kernel::ValueOf<decltype(type)>, Value>) {
                add_all_rows<decltype(type), Summand::magnitude>(job, block, addresses, tallies);
            }
        });
    } else if (job.is_weighted(block)) {
        add_all_rows<Element, Summand::times_alpha>(job, block, addresses, tallies);
    } else if (kernel::is_floating<Element> && job.is_one_sided()) {
        add_all_rows<Element, Summand::one_sided>(job, block, addresses, tallies);
    } else if constexpr (std::is_integral_v<Element> && sizeof(Element) == 4) {
        if (!add_integers<Element>(job, block, addresses, tallies)) {
            add_all_rows<Element, Summand::plain>(job, block, addresses, tallies);
        }
    } else {
        add_all_rows<Element, Summand::plain>(job, block, addresses, tallies);
    }
#pragma unroll
    for (int slot = 0; slot < columns_per_thread; ++slot) {
        const unsigned column = threadIdx.x + slot * block_threads;
        columns.sum[column] = tallies[slot].sum;
        columns.low[column] = tallies[slot].finite.low;
        columns.high[column] = tallies[slot].finite.high;
    }
}

struct Widen {
    template <class Value>
    __device__ Extremes<Value> operator()(Extremes<Value> a, const Extremes<Value>& b) const {
        a.widen(b.low, b.high);
        return a;
    }
};

template <class Element, bool OfMagnitude>
__device__ __forceinline__ void aggregate_block(const AggregateJob& job, int row_part) {
    using Value = kernel::ValueOf<Element>;
    using RangeReduce = cub::BlockReduce<Extremes<Value>, block_threads>;
    __shared__ ColumnTallies<Value> columns;
    __shared__ typename RangeReduce::TempStorage range_storage;

    const Block block = job.block(blockIdx.x, blockIdx.y, row_part);
    const int lane = threadIdx.x & (job.lanes - 1);
    const int x = block.first_x + static_cast<int>(threadIdx.x >> (__ffs(job.lanes) - 1));
    const bool has_cell = x < block.first_x + block.cells;

    Tally<Value> tally;
    for (std::int64_t at = block.columns.begin; at < block.columns.end; at += tile_columns) {
        const IndexRange tile{at, min(at + tile_columns, block.columns.end)};
        tally_down<Element, OfMagnitude>(job, block, tile, columns);
        __syncthreads();
        if (has_cell) {
            tally.merge(job.tally_across(columns, tile, job.across.cell(x), lane));
        }
        __syncthreads();
    }
    for (int distance = job.lanes / 2; distance > 0; distance /= 2) {
        const auto from_lane = [&](Value value) { return __shfl_xor_sync(~0U, value, distance); };
        tally.merge(
            {from_lane(tally.sum), {from_lane(tally.finite.low), from_lane(tally.finite.high)}});
    }
    if (has_cell && lane == 0) {
        job.store(block, x, job.across.cell(x), tally);
    }
    if (job.range != nullptr) {
        const Extremes<Value> finite = RangeReduce(range_storage).Reduce(tally.finite, Widen{});
        if (threadIdx.x == 0) {
            job.range->include(finite);
        }
    }
}

/// Magnitudes have a kernel for each `ValueOf`, which finds the element type at run time.
template <class Element, bool OfMagnitude>
__global__ void __launch_bounds__(block_threads, sizeof(kernel::ValueOf<Element>) == 4 ? 4 : 2)
    aggregate_kernel(const __grid_constant__ AggregateJob job) {
    aggregate_block<Element, OfMagnitude>(job, blockIdx.z);
}

__global__ void __launch_bounds__(block_threads, 4)
    aggregate_floats_kernel(const __grid_constant__ kernel::Several<AggregateJob> jobs) {
    const AggregateJob& job = jobs.own();
    if (static_cast<int>(blockIdx.x) < job.blocks_across() &&
        static_cast<int>(blockIdx.y) < job.down.count()) {
        aggregate_block<float, false>(job, 0);
    }
}

}  // namespace

void aggregate_floats_on_cuda(const core::Queue& queue, std::span<const AggregateJob> jobs) {
    using Jobs = std::span<const AggregateJob>;
    kernel::for_each_several(jobs, [&](const kernel::Several<AggregateJob>& several, Jobs part) {
        dim3 blocks(1, 1, static_cast<unsigned>(part.size()));
        for (const AggregateJob& job : part) {
            blocks.x = std::max<unsigned>(blocks.x, job.blocks_across());
            blocks.y = std::max<unsigned>(blocks.y, job.down.count());
        }
        kernel::launch<aggregate_floats_kernel>(queue, blocks, block_threads, several);
    });
}

void aggregate_on_cuda(const core::Queue& queue, const AggregateJob& job) {
    const dim3 blocks(job.blocks_across(), job.down.count(), job.row_parts);
    kernel::visit_dtype(job.raster.dtype, [&](auto element) {
        using Element = decltype(element);
        if (job.of_magnitude) {
            kernel::launch<aggregate_kernel<kernel::ValueOf<Element>, true>>(queue, blocks,
                                                                             block_threads, job);
        } else {
            kernel::launch<aggregate_kernel<Element, false>>(queue, blocks, block_threads, job);
        }
    });
}

}  // namespace lightwell::plot
