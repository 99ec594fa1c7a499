#pragma once

#include <array>
#include <type_traits>

#include "plot/reduce/aggregate_job.hpp"

namespace lightwell::plot {

/// A job's means, with the same bits, for a video frame that is only a little larger than its
/// picture. A block would spend its time setting out, so here a thread takes a whole cell.
struct AverageSmallColorCells {
    AggregateJob job;

    [[nodiscard]] bool is_possible() const {
        constexpr Fixed widest = 6 * fixed_one;
        return job.raster.channels == 3 && kernel::fits_float(job.raster.dtype) &&
               job.reduction == Reduction::mean && job.lanes == 1 && job.parts == nullptr &&
               job.range == nullptr && job.across.length() <= widest * job.across.count() &&
               job.down.length() <= widest * job.down.count();
    }

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const Cell columns = job.across.cell(static_cast<int>(x));
        const Cell rows = job.down.cell(static_cast<int>(y));
        Tallies all;
        kernel::visit_dtype(job.raster.dtype, [&](auto type) {
            if constexpr (std::is_same_v<kernel::ValueOf<decltype(type)>, float>) {
                all = tally<decltype(type)>(columns, rows);
            }
        });
        for (int channel = 0; channel < 3; ++channel) {
            job.store_whole(job.cell_index(static_cast<int>(x), static_cast<int>(y), channel),
                            all[channel], columns, rows);
        }
    }

private:
    using Tallies = std::array<Tally<float>, 3>;

    /// A cell's elements along one axis, of which only the first and the last can be cut.
    struct Weights {
        int last;
        float of_first;
        float of_last;
        float of_others;

        LIGHTWELL_PORTABLE Weights(Cell cell, float unit)
            : last(static_cast<int>(cell.past_last() - cell.first()) - 1),
              of_first(static_cast<float>(cell.overlap(cell.first())) * unit),
              of_last(static_cast<float>(cell.overlap(cell.past_last() - 1)) * unit),
              of_others(fixed_one * unit) {}

        LIGHTWELL_PORTABLE float operator[](int at) const {
            return at == 0 ? of_first : (at == last ? of_last : of_others);
        }
    };

    template <class Element>
    [[nodiscard]] LIGHTWELL_PORTABLE Tallies tally(Cell columns, Cell rows) const {
        const Raster& raster = job.raster;
        const Weights across(columns, job.across.weight_unit());
        const Weights down(rows, job.down.weight_unit());
        Tallies all;
        const std::byte* top = raster.at(rows.first(), columns.first());
        for (int column = 0; column <= across.last; ++column, top += raster.column_stride) {
            std::array<float, 3> sums{};
            const std::byte* address = top;
            for (int row = 0; row <= down.last; ++row, address += raster.row_stride) {
                for (int channel = 0; channel < 3; ++channel) {
                    const float value = kernel::to_value(
                        kernel::load<Element>(address + channel * raster.channel_stride));
                    sums[channel] += value * down[row];
                    all[channel].finite.template add<kernel::is_floating<Element>>(value);
                }
            }
            for (int channel = 0; channel < 3; ++channel) {
                all[channel].sum += sums[channel] * across[column];
            }
        }
        return all;
    }
};

}  // namespace lightwell::plot
