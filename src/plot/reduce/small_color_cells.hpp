#pragma once

#include <array>
#include <type_traits>

#include "plot/reduce/aggregate_job.hpp"

namespace lightwell::plot {

/// A job's means, with the same bits, for a video frame that is only a little larger than its
/// picture. A block would spend its time setting out, so here a thread takes a whole cell,
/// which touches at most `Reach` elements each way.
template <int Reach>
struct AverageSmallColorCells {
    AggregateJob job;

    [[nodiscard]] bool is_possible() const {
        constexpr Fixed widest = (Reach - 1) * fixed_one;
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

        /// Zero past the last, even for an infinity.
        template <class Element>
        [[nodiscard]] LIGHTWELL_PORTABLE float weigh(float value, int at) const {
            const float weight = at == 0 ? of_first : (at == last ? of_last : of_others);
            return kernel::is_floating<Element> && at > last ? 0 : value * (at > last ? 0 : weight);
        }
    };

    template <class Element>
    [[nodiscard]] LIGHTWELL_PORTABLE Tallies tally(Cell columns, Cell rows) const {
        const Raster& raster = job.raster;
        const Weights across(columns, job.across.weight_unit());
        const Weights down(rows, job.down.weight_unit());
        const std::byte* corner = raster.at(rows.first(), columns.first());
        // Past the cell it reads the last element again, so that no load waits for a branch.
        const auto within = [](int at, int last) { return at < last ? at : last; };
        Tallies all;
        for (int column = 0; column < Reach; ++column) {
            const std::byte* top = corner + within(column, across.last) * raster.column_stride;
            for (int channel = 0; channel < 3; ++channel, top += raster.channel_stride) {
                float sum = 0;
                for (int row = 0; row < Reach; ++row) {
                    const float value = kernel::to_value(
                        kernel::load<Element>(top + within(row, down.last) * raster.row_stride));
                    sum += down.template weigh<Element>(value, row);
                    all[channel].finite.template add<kernel::is_floating<Element>>(value);
                }
                all[channel].sum += across.template weigh<Element>(sum, column);
            }
        }
        return all;
    }
};

}  // namespace lightwell::plot
