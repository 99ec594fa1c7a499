#pragma once

#include <array>

#include "kernel/elements.hpp"
#include "plot/data/value_range.hpp"
#include "plot/layers/image/mosaic.hpp"

namespace lightwell::plot {

/// The elements under a cell, or under a part of one.
template <class Value>
struct MosaicTally {
    Value weight = 0;
    std::array<Value, 4> sums{};
    std::array<Extremes<Value>, 4> extremes{};

    LIGHTWELL_PORTABLE void merge(const MosaicTally& other) {
        weight += other.weight;
        for (int channel = 0; channel < 4; ++channel) {
            sums[channel] += other.sums[channel];
            extremes[channel].widen(other.extremes[channel].low, other.extremes[channel].high);
        }
    }
};

struct MosaicJob {
    Mosaic mosaic;
    AxisMap x;  ///< No cell is narrower than an element.
    AxisMap y;
    bool takes_nearest = false;  ///< A cell has only what lies under its centre.
    bool weighs_by_alpha = false;
    /// A plane of cells for each channel, and then one for the share of each that images cover.
    void* planes = nullptr;

    /// Cells too few to fill the device are cut into parts, whose tallies wait in `tallies`.
    int parts = 1;
    void* tallies = nullptr;
    bool merges = false;  ///< It finishes such cells.
};

/// Finds the mean, by area, of the images under each cell, and passes over the padding. Its grid is
/// (x of a cell, part and y of that cell).
template <class Value>
struct ReduceMosaic : MosaicJob {
    LIGHTWELL_PORTABLE void operator()(std::int64_t column, std::int64_t part_and_row) const {
        const int row = static_cast<int>(part_and_row) % y.count();
        const int part = static_cast<int>(part_and_row) / y.count();
        const Stretch across = stretch(mosaic.across, x, static_cast<int>(column));
        const Stretch down = stretch(mosaic.down, y, row);
        const std::int64_t cell = std::int64_t{row} * x.count() + column;
        auto* own = static_cast<MosaicTally<Value>*>(tallies);
        MosaicTally<Value> total;
        if (merges) {
            for (int each = 0; each < parts; ++each) {
                total.merge(own[cell * parts + each]);
            }
        } else {
            total = gather(across.kept, down.kept, part);
            if (parts > 1) {
                own[cell * parts + part] = total;
                return;
            }
        }
        finish(cell, total, covered_share(across, down));
    }

private:
    /// A cell along one axis.
    struct Stretch {
        Cell kept;     ///< Without the padding.
        Fixed length;  ///< With it.

        /// The share of its length that is kept, from a position on.
        [[nodiscard]] LIGHTWELL_PORTABLE Value share_from(Fixed position) const {
            const Fixed rest = kept.end - (position > kept.begin ? position : kept.begin);
            return static_cast<Value>(rest > 0 ? rest : 0) / static_cast<Value>(length);
        }
    };

    [[nodiscard]] LIGHTWELL_PORTABLE Stretch stretch(const MosaicAxis& axis, const AxisMap& map,
                                                     int index) const {
        const Fixed nearest = map.nearest(index) * fixed_one;
        const Cell cell = takes_nearest ? Cell{nearest, nearest + fixed_one} : map.cell(index);
        return {{axis.without_padding(cell.begin), axis.without_padding(cell.end)},
                cell.end - cell.begin};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Value covered_share(const Stretch& across,
                                                         const Stretch& down) const {
        // The last row may lack its last images.
        const std::int64_t last_row = mosaic.down.images - 1;
        const std::int64_t in_last_row = mosaic.count - last_row * mosaic.across.images;
        return across.share_from(0) * down.share_from(0) -
               across.share_from(in_last_row * mosaic.across.size * fixed_one) *
                   down.share_from(last_row * mosaic.down.size * fixed_one);
    }

    LIGHTWELL_PORTABLE void add(const std::byte* address, Value weight,
                                MosaicTally<Value>& to) const {
        const Raster& image = mosaic.first;
        const auto load = [&](int channel) {
            return kernel::load_as<Value>(address + channel * image.channel_stride, image.dtype);
        };
        const Value color_weight = weighs_by_alpha ? weight * load(3) : weight;
        to.weight += weight;
        for (int channel = 0; channel < 4; ++channel) {
            if (channel < image.channels) {
                const Value value = load(channel);
                to.sums[channel] += value * (channel < 3 ? color_weight : weight);
                to.extremes[channel].widen(value, value);
            }
        }
    }

    /// A part is a run of the cell's elements, taken row by row.
    [[nodiscard]] LIGHTWELL_PORTABLE MosaicTally<Value> gather(Cell columns, Cell rows,
                                                               int part) const {
        const auto least = [](std::int64_t a, std::int64_t b) { return a < b ? a : b; };
        const std::int64_t width = columns.past_last() - columns.first();
        const std::int64_t count = width * (rows.past_last() - rows.first());
        const std::int64_t each = parts > 1 ? kernel::ceil_div<std::int64_t>(count, parts) : count;
        const std::int64_t begin = part * each;
        std::int64_t remaining = least(each, count - begin);
        std::int64_t row = rows.first() + (begin > 0 ? begin / width : 0);
        std::int64_t column = columns.first() + (begin > 0 ? begin % width : 0);
        MosaicTally<Value> total;
        for (; remaining > 0; ++row, column = columns.first()) {
            const Value height = static_cast<Value>(rows.overlap(row)) * y.weight_unit();
            const std::int64_t stop = least(columns.past_last(), column + remaining);
            remaining -= stop - column;
            std::int64_t index =
                row / mosaic.down.size * mosaic.across.images + column / mosaic.across.size;
            std::int64_t within = column % mosaic.across.size;
            for (; column < stop && index < mosaic.count; ++index, within = 0) {
                const std::byte* address = mosaic.image(index).at(row % mosaic.down.size, within);
                const std::int64_t end = least(stop, column + mosaic.across.size - within);
                for (; column < end; ++column, address += mosaic.first.column_stride) {
                    const auto breadth = static_cast<Value>(columns.overlap(column));
                    add(address, height * (breadth * x.weight_unit()), total);
                }
            }
        }
        return total;
    }

    LIGHTWELL_PORTABLE void finish(std::int64_t cell, const MosaicTally<Value>& all,
                                   Value share) const {
        const std::int64_t plane = std::int64_t{x.count()} * y.count();
        Value* values = static_cast<Value*>(planes) + cell;
        for (int channel = 0; channel < 4; ++channel) {
            if (channel < mosaic.first.channels) {
                const Value weight = weighs_by_alpha && channel < 3 ? all.sums[3] : all.weight;
                const Value mean = weight > 0 ? all.sums[channel] / weight : all.sums[channel];
                // This also gives a lone element, and a flat region, exactly its value.
                const Extremes<Value>& ends = all.extremes[channel];
                values[channel * plane] =
                    mean < ends.low ? ends.low : (mean > ends.high ? ends.high : mean);
            }
        }
        values[mosaic.first.channels * plane] = all.weight > 0 ? share : 0;
    }
};

}  // namespace lightwell::plot
