#pragma once

#include <cmath>
#include <span>

#include <lightwell/plot/image_options.hpp>

#include "core/queue.hpp"
#include "kernel/elements.hpp"
#include "plot/data/raster.hpp"
#include "plot/data/value_range.hpp"
#include "plot/reduce/axis_map.hpp"

// The arithmetic of reducing by area, which the CUDA and the host kernel share. Both add the same
// numbers in the same order, so that they give the same bits.
//
// A block takes one row of cells, as many as fit in a tile of columns. It first tallies each column
// down the cell's rows, which reads memory in long runs, and then each cell across its columns.

namespace lightwell::plot {

inline constexpr int tile_columns = 1024;
inline constexpr int block_threads = 256;
inline constexpr int max_lanes = 32;

/// What is known of some elements. NaN and infinities show in the sum, and only there.
template <class Value>
struct Tally {
    Value sum = 0;
    Extremes<Value> finite;

    LIGHTWELL_PORTABLE void merge(const Tally& other) {
        sum += other.sum;
        finite.widen(other.finite.low, other.finite.high);
    }
};

/// The tallies of a tile's columns.
template <class Value>
struct ColumnTallies {
    Value sum[tile_columns];   // NOLINT(*-avoid-c-arrays): lives in CUDA's shared memory
    Value low[tile_columns];   // NOLINT(*-avoid-c-arrays)
    Value high[tile_columns];  // NOLINT(*-avoid-c-arrays)
};

struct IndexRange {
    std::int64_t begin;
    std::int64_t end;
};

/// One block's share of the work.
struct Block {
    int channel;
    int y;
    int first_x;
    int cells;
    int part;
    Cell row_cell;
    IndexRange rows;
    IndexRange columns;
};

struct AggregateJob {
    Raster raster;
    AxisMap across;  ///< No cell is narrower than an element.
    AxisMap down;
    Reduction reduction = Reduction::mean;
    bool weighs_by_alpha = false;  ///< Channels 0 to 2 are multiplied by channel 3.
    bool of_magnitude = false;     ///< Of an element and the one a `channel_stride` further on.

    int cells_per_block = 1;
    int lanes = 1;  ///< Threads that tally one cell across its columns; a power of two.
    /// Cells too few to fill the device are cut into parts of this many columns and rows.
    int column_parts = 1;
    int row_parts = 1;
    std::int64_t part_columns = 0;
    std::int64_t part_rows = 0;

    void* values = nullptr;  ///< A `Value` a cell.
    void* parts = nullptr;   ///< A `Tally` for each part of each cell, if there are parts.
    SharedRange* range = nullptr;
    /// Unless null, it counts the cells that are NaN though they have a finite element.
    std::uint32_t* spoilt = nullptr;
    bool infinities_spoil = false;  ///< Those that are infinite count too.
    void* spans = nullptr;  ///< Unless null, a `Value` a cell: the gap between its finite extremes.

    [[nodiscard]] LIGHTWELL_PORTABLE int blocks_across() const {
        return kernel::ceil_div(across.count(), cells_per_block) * column_parts * raster.channels;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Block block(int index_across, int y, int row_part) const {
        int channel = 0;
        int column_part = 0;
        if (raster.channels * column_parts > 1) {
            // Interleaved channels go to neighbouring blocks, which then share cache lines.
            channel = index_across % raster.channels;
            column_part = index_across / raster.channels % column_parts;
            index_across /= raster.channels * column_parts;
        }
        const int first_x = index_across * cells_per_block;
        const int remaining = across.count() - first_x;
        const int cells = remaining < cells_per_block ? remaining : cells_per_block;
        const Cell row_cell = down.cell(y);
        const Cell column_cells{across.cell(first_x).begin, across.cell(first_x + cells - 1).end};
        return {channel,
                y,
                first_x,
                cells,
                row_part * column_parts + column_part,
                row_cell,
                part_of(row_cell, row_part, part_rows),
                part_of(column_cells, column_part, part_columns)};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE bool is_weighted(const Block& block) const {
        return weighs_by_alpha && block.channel < 3;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE bool is_one_sided() const {
        return reduction == Reduction::min || reduction == Reduction::max;
    }

    template <class Value>
    [[nodiscard]] LIGHTWELL_PORTABLE bool is_spoilt(Value value) const {
        return infinities_spoil ? !std::isfinite(value) : std::isnan(value);
    }

    /// For any reduction but the mean.
    template <class Value>
    [[nodiscard]] LIGHTWELL_PORTABLE Value chosen_from(const Extremes<Value>& extremes) const {
        const bool is_low = reduction == Reduction::extreme ? -extremes.low > extremes.high
                                                            : reduction == Reduction::min;
        return is_low ? extremes.low : extremes.high;
    }

    /// What a minimum or maximum adds to the sum: never the infinity at the other end, which with
    /// its own would make a NaN.
    template <class Value>
    [[nodiscard]] LIGHTWELL_PORTABLE Value one_sided(Value value) const {
        return (reduction == Reduction::min ? value : -value) > 0 ? 0 : value;
    }

    /// One lane's share of a cell's columns within the tile.
    template <class Value>
    [[nodiscard]] LIGHTWELL_PORTABLE Tally<Value> tally_across(const ColumnTallies<Value>& columns,
                                                               IndexRange tile, Cell cell,
                                                               int lane) const {
        const std::int64_t first = cell.first() > tile.begin ? cell.first() : tile.begin;
        const std::int64_t end = cell.past_last() < tile.end ? cell.past_last() : tile.end;
        const int begin_at = static_cast<int>(first - tile.begin);
        const int last_at = static_cast<int>(end - tile.begin) - 1;
        const Value unit = across.weight_unit();
        const Value first_weight = static_cast<Value>(cell.overlap(first)) * unit;
        const Value last_weight = static_cast<Value>(cell.overlap(end - 1)) * unit;
        Tally<Value> tally;
        for (int at = begin_at + lane; at <= last_at; at += lanes) {
            const Value weight =
                at == begin_at ? first_weight : (at == last_at ? last_weight : fixed_one * unit);
            tally.merge({columns.sum[at] * weight, {columns.low[at], columns.high[at]}});
        }
        return tally;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE std::int64_t cell_index(int x, int y, int channel) const {
        return (std::int64_t{channel} * down.count() + y) * across.count() + x;
    }

    template <class Value>
    LIGHTWELL_PORTABLE void store(const Block& block, int x, Cell cell,
                                  const Tally<Value>& tally) const {
        const std::int64_t index = cell_index(x, block.y, block.channel);
        if (parts != nullptr) {
            static_cast<Tally<Value>*>(parts)[index * row_parts * column_parts + block.part] =
                tally;
        } else {
            store_whole(index, tally, cell, block.row_cell);
        }
    }

    template <class Value>
    LIGHTWELL_PORTABLE void store_whole(std::int64_t index, const Tally<Value>& tally,
                                        Cell column_cell, Cell row_cell) const {
        const Value value = finish(tally, column_cell, row_cell);
        static_cast<Value*>(values)[index] = value;
        if (spoilt != nullptr && is_spoilt(value) && !tally.finite.empty()) {
            kernel::add_to(spoilt, 1);
        }
        if (spans != nullptr) {
            static_cast<Value*>(spans)[index] = tally.finite.high - tally.finite.low;
        }
    }

    template <class Value>
    [[nodiscard]] LIGHTWELL_PORTABLE Value finish(const Tally<Value>& tally, Cell column_cell,
                                                  Cell row_cell) const {
        constexpr Value infinity = std::numeric_limits<Value>::infinity();
        const auto [low, high] = tally.finite;
        if (reduction == Reduction::min && tally.sum > -infinity) {
            return low;
        }
        if (reduction == Reduction::max && tally.sum < infinity) {
            return high;
        }
        if (!(tally.sum > -infinity && tally.sum < infinity)) {
            return tally.sum;
        }
        if (reduction == Reduction::extreme) {
            return chosen_from(tally.finite);
        }
        const Value width =
            static_cast<Value>(column_cell.end - column_cell.begin) * across.weight_unit();
        const Value height = static_cast<Value>(row_cell.end - row_cell.begin) * down.weight_unit();
        const Value mean = tally.sum / (width * height);
        // Rounding must not speckle a flat region whose value is on the edge of two colours.
        return mean < low ? low : (mean > high ? high : mean);
    }

private:
    LIGHTWELL_PORTABLE static IndexRange part_of(Cell cell, int part, std::int64_t size) {
        const std::int64_t begin = cell.first() + part * size;
        return {begin, begin + size < cell.past_last() ? begin + size : cell.past_last()};
    }
};

/// Finishes the cells that were cut into parts, on a grid of (x, channel and y).
template <class Value>
struct MergeParts {
    AggregateJob job;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t channel_and_y) const {
        const int count = job.row_parts * job.column_parts;
        const std::int64_t index = channel_and_y * job.across.count() + x;
        Tally<Value> tally;
        for (int part = 0; part < count; ++part) {
            tally.merge(static_cast<const Tally<Value>*>(job.parts)[index * count + part]);
        }
        const auto y = static_cast<int>(channel_and_y % job.down.count());
        job.store_whole(index, tally, job.across.cell(static_cast<int>(x)), job.down.cell(y));
    }
};

void aggregate_on_host(const AggregateJob& job);
void aggregate_on_cuda(const core::Queue& queue, const AggregateJob& job);
/// In few launches. Each job is of float32 elements, and has no parts or magnitudes.
void aggregate_floats_on_cuda(const core::Queue& queue, std::span<const AggregateJob> jobs);

}  // namespace lightwell::plot
