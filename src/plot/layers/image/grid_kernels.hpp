#pragma once

#include <array>
#include <type_traits>

#include "plot/canvas/deep_canvas.hpp"
#include "plot/layers/image/grid_cells.hpp"
#include "plot/reduce/mend_kernels.hpp"

// Reducing an array to the cells of two uneven axes, and laying those over the pixels.

namespace lightwell::plot {

/// Makes each cell as an even image mends one, so missing values and phases mean the same in both.
/// Along each axis of its grid come the cells, and then the pieces. Those of columns must run
/// first, and then those of rows, each of which takes in the pieces beside it.
template <class Value>
struct ReduceGridCells : MendCells<Value> {
    using Plan = typename MendCells<Value>::Plan;

    GridCells across;
    GridCells down;
    int first_x = 0;  ///< Of this launch's part of the grid.
    int first_y = 0;
    bool revisits = false;  ///< Only the spoilt cells, and only if they are many.

    /// Crowded cells lie together, so this is no prepared kernel: one of its few blocks would get
    /// them all.
    // NOLINTNEXTLINE(*-shadowing-base-method)
    LIGHTWELL_PORTABLE void operator()(std::int64_t column, std::int64_t row) const {
        constexpr std::int64_t small_share = 50;
        const int x = first_x + static_cast<int>(column);
        const int y = first_y + static_cast<int>(row);
        Plan plan = this->prepare();
        if (revisits && (!plan.mends_spoilt || *this->spoilt <= std::int64_t{*across.count} *
                                                                    *down.count / small_share)) {
            return;
        }
        const Part columns = part_at(across, x);
        const Part rows = part_at(down, y);
        if (columns.span.empty() || rows.span.empty() || (revisits && !is_spoilt(x, y))) {
            return;
        }
        Moments<Value> total;
        if (!gather_plainly(columns, rows, total)) {
            total = gather_parts(plan, columns, rows);
        }
        for (int beside = 1; x < across.capacity && beside < columns.step; ++beside) {
            total.merge(piece_at(columns.own_piece + beside, y));
        }
        if (x >= across.capacity || y >= down.capacity) {
            piece_at(x, y) = total;
            return;
        }
        for (int below = 1; below < rows.step; ++below) {
            total.merge(piece_at(x, rows.own_piece + below));
        }
        plan.most_missing = 0.501F + fmaxf(excess(columns.span), excess(rows.span));
        this->finish(plan, x, y, total);
    }

private:
    /// The rows that a thread loads before it uses any, so that the loads overlap.
    static constexpr int batch = 8;
    using Batch = std::array<Value, batch>;

    /// What a thread reads along one axis. The pieces of a cell take its elements in turn, so that
    /// threads side by side read elements side by side.
    struct Part {
        GridSpan span;
        std::int64_t begin = 0;
        int step = 1;       ///< The pieces of the cell, with the one that it reads itself.
        int own_piece = 0;  ///< The others follow that place in the grid.
    };

    [[nodiscard]] LIGHTWELL_PORTABLE static Part part_at(const GridCells& cells, int index) {
        const int piece = index - cells.capacity;
        const int cell = piece >= 0 ? cells.owners[piece] : index;
        if (cell < 0 || cell >= *cells.count) {
            return {};
        }
        const GridSpan span = cells.spans[cell];
        if (!cells.is_cut(span)) {
            return {span, span.first};
        }
        const auto own = static_cast<int>(span.first / cells.piece_length);
        return {span, span.first + (piece >= 0 ? piece - own : 0),
                static_cast<int>(span.last / cells.piece_length) - own + 1, cells.capacity + own};
    }

    /// By how much every other element can be more than half of a cell.
    [[nodiscard]] LIGHTWELL_PORTABLE static float excess(const GridSpan& span) {
        const auto elements = static_cast<float>(span.last - span.first - 1);
        return span.last > span.first ? 0.5F / fmaxf(elements, 3) : 0;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Moments<Value>& piece_at(int x, int y) const {
        const std::int64_t height = down.capacity + down.pieces;
        return static_cast<Moments<Value>*>(
            this->moments)[x >= across.capacity
                               ? std::int64_t{y} * across.pieces + (x - across.capacity)
                               : height * across.pieces +
                                     std::int64_t{y - down.capacity} * across.capacity + x];
    }

    [[nodiscard]] LIGHTWELL_PORTABLE bool is_spoilt(int x, int y) const {
        for (int channel = 0; channel < this->first.raster.channels; ++channel) {
            if (this->first.is_spoilt(this->value_at(x, y, channel))) {
                return true;
            }
        }
        return false;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Moments<Value> gather_parts(const Plan& plan,
                                                                 const Part& columns,
                                                                 const Part& rows) const {
        Moments<Value> total;
        for (std::int64_t row = rows.begin; row <= rows.span.last; row += rows.step) {
            const Value height = down.share(rows.span, row);
            for (std::int64_t column = columns.begin; column <= columns.span.last;
                 column += columns.step) {
                if (const Value weight = height * across.share(columns.span, column); weight > 0) {
                    this->add(plan, this->first.raster.at(row, column), weight, total);
                }
            }
        }
        return total;
    }

    /// The same, faster, for the usual arrays. False if the part needs more care.
    [[nodiscard]] LIGHTWELL_PORTABLE bool gather_plainly(const Part& columns, const Part& rows,
                                                         Moments<Value>& total) const {
        const AggregateJob& job = this->first;
        if (job.of_magnitude || job.weighs_by_alpha || job.spans != nullptr) {
            return false;
        }
        for (int channel = 0; channel < job.raster.channels; ++channel) {
            const Sums sums = sum_channel(columns, rows, channel);
            if (sums.infinite > 0 ||
                (sums.not_numbers > 0 && (job.raster.channels > 1 || job.raster.is_masked))) {
                return false;
            }
            total.present = sums.present;
            total.not_numbers = sums.not_numbers;
            // An index that is known when compiling keeps the moments in registers.
            for (int each = 0; each < 4; ++each) {
                const Tally<Value> own = each == channel ? sums.tally : Tally<Value>{};
                total.sums[each] += own.sum;
                total.extremes[each].widen(own.finite.low, own.finite.high);
            }
        }
        return true;
    }

    struct Sums {
        Tally<Value> tally;
        Value present = 0;
        Value not_numbers = 0;
        Value infinite = 0;

        LIGHTWELL_PORTABLE void add(Value value, Value weight) {
            if (weight > 0 && std::isfinite(value)) {
                present += weight;
                tally.merge({value * weight, {value, value}});
            } else {
                not_numbers += std::isnan(value) ? weight : 0;
                infinite += std::isnan(value) ? 0 : weight;
            }
        }
    };

    [[nodiscard]] LIGHTWELL_PORTABLE Sums sum_channel(const Part& columns, const Part& rows,
                                                      int channel) const {
        const Raster& raster = this->first.raster;
        const std::int64_t step = rows.step;
        Sums sums;
        for (std::int64_t top = rows.begin; top <= rows.span.last; top += batch * step) {
            Batch heights{};
            int count = 0;
            for (int at = 0; at < batch; ++at) {
                if (top + at * step <= rows.span.last) {
                    heights[at] = down.share(rows.span, top + at * step);
                    ++count;
                }
            }
            for (std::int64_t column = columns.begin; column <= columns.span.last;
                 column += columns.step) {
                const Value breadth = across.share(columns.span, column);
                const Batch values =
                    load_batch(raster.at(top, column, channel), step * raster.row_stride, count);
                for (int at = 0; at < batch; ++at) {
                    if (at < count) {
                        sums.add(values[at], heights[at] * breadth);
                    }
                }
            }
        }
        return sums;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Batch load_batch(const std::byte* address, std::int64_t stride,
                                                      int count) const {
        Batch values{};
        kernel::visit_dtype(this->first.raster.dtype, [&](auto type) {
            using Element = decltype(type);
            if constexpr (std::is_same_v<kernel::ValueOf<Element>, Value>) {
                std::array<Element, batch> elements{};
                for (int at = 0; at < batch; ++at) {
                    if (at < count) {
                        elements[at] = kernel::load<Element>(address + at * stride);
                    }
                }
                for (int at = 0; at < batch; ++at) {
                    values[at] = kernel::to_value(elements[at]);
                }
            }
        });
        return values;
    }
};

/// Gives each pixel its cell's values. A cell that is not finite keeps exactly its own square, and
/// lends nothing to its neighbours.
template <class Value>
struct SpreadGridCells {
    Raster cells;
    const GridPixel* across;
    const GridPixel* down;
    Raster pixels;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const GridPixel column = across[x];
        const GridPixel row = down[y];
        const bool is_within = column.cell >= 0 && row.cell >= 0;
        const auto put = [&](int channel, Value its) {
            *reinterpret_cast<Value*>(const_cast<std::byte*>(pixels.at(y, x, channel))) = its;
        };
        if (is_within && (column.lean != 0 || row.lean != 0) && is_finite(row.cell, column.cell)) {
            const Corners around = corners_of(row, column);
            for (int channel = 0; channel < cells.channels; ++channel) {
                put(channel, blended(value(row.cell, column.cell, channel), around, channel));
            }
            return;
        }
        for (int channel = 0; channel < cells.channels; ++channel) {
            put(channel, is_within ? value(row.cell, column.cell, channel) : 0);
        }
    }

private:
    struct Corner {
        int row;
        int column;
        Value area;
    };
    using Corners = std::array<Corner, 4>;

    [[nodiscard]] LIGHTWELL_PORTABLE Value value(int row, int column, int channel) const {
        return kernel::load<Value>(cells.at(row, column, channel));
    }

    [[nodiscard]] LIGHTWELL_PORTABLE bool is_finite(int row, int column) const {
        Value zero = 0;
        for (int channel = 0; channel < cells.channels; ++channel) {
            zero += value(row, column, channel) * 0;
        }
        return zero == 0;
    }

    /// In place of one that is not finite stands the pixel's own cell, with no area.
    [[nodiscard]] LIGHTWELL_PORTABLE Corners corners_of(GridPixel row, GridPixel column) const {
        const auto cell = [](GridPixel pixel, int side) {
            return pixel.cell + side * (int{pixel.lean > 0} - int{pixel.lean < 0});
        };
        const auto weight = [](GridPixel pixel, int side) {
            return side == 0 ? 1 - fabsf(pixel.lean) : fabsf(pixel.lean);
        };
        Corners all{};
        for (int corner = 0; corner < 4; ++corner) {
            const int y = cell(row, corner / 2);
            const int x = cell(column, corner % 2);
            all[corner] = is_finite(y, x)
                              ? Corner{y, x, weight(row, corner / 2) * weight(column, corner % 2)}
                              : Corner{row.cell, column.cell, 0};
        }
        return all;
    }

    /// Adding up differences leaves a flat region exactly as it is. Halves do not overflow.
    [[nodiscard]] LIGHTWELL_PORTABLE Value blended(Value own, const Corners& around,
                                                   int channel) const {
        Value change = 0;
        Value total = 0;
        for (const Corner& corner : around) {
            total += corner.area;
            change += (value(corner.row, corner.column, channel) / 2 - own / 2) * corner.area;
        }
        const Value half = total > 0 ? change / total : 0;
        return own + half + half;
    }
};

/// Copies the pixels that lie beyond the image.
struct CopyBeyondGrid {
    const GridPixel* across;
    const GridPixel* down;
    DeepCanvas from;
    DeepCanvas to;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        if (across[x].cell < 0 || down[y].cell < 0) {
            to.bytes.at(x, y) = from.bytes.at(x, y);
            if (from.is_deep()) {
                to.halves[y * to.pitch + x] = from.halves[y * from.pitch + x];
            }
        }
    }
};

}  // namespace lightwell::plot
