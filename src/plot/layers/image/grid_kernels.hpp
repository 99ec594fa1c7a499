#pragma once

#include "plot/canvas/deep_canvas.hpp"
#include "plot/layers/image/grid_cells.hpp"
#include "plot/reduce/mend_kernels.hpp"

// Reducing an array to the cells of two uneven axes, and laying those over the pixels.

namespace lightwell::plot {

/// Makes each cell as an even image mends one, so missing values and phases mean the same in both.
/// Along each axis of its grid come the cells, and then the pieces, which must run first.
template <class Value>
struct ReduceGridCells : MendCells<Value> {
    using Plan = typename MendCells<Value>::Plan;

    GridCells across;
    GridCells down;
    int first_x = 0;  ///< Of this launch's part of the grid.
    int first_y = 0;
    bool revisits = false;  ///< Only the spoilt cells, and only if they are many.

    // NOLINTNEXTLINE(*-shadowing-base-method)
    [[nodiscard]] LIGHTWELL_PORTABLE Plan prepare() const {
        constexpr std::int64_t small_share = 50;
        Plan plan = MendCells<Value>::prepare();
        if (revisits && *this->spoilt <= std::int64_t{*across.count} * *down.count / small_share) {
            plan.mends_spoilt = false;
        }
        return plan;
    }

    // NOLINTNEXTLINE(*-shadowing-base-method)
    LIGHTWELL_PORTABLE void operator()(const Plan& shared, std::int64_t column,
                                       std::int64_t row) const {
        const int x = first_x + static_cast<int>(column);
        const int y = first_y + static_cast<int>(row);
        if (revisits && !shared.mends_spoilt) {
            return;
        }
        const Part columns = part_at(across, x);
        const Part rows = part_at(down, y);
        if (columns.begin >= columns.end || rows.begin >= rows.end ||
            (revisits && !is_spoilt(x, y))) {
            return;
        }
        Moments<Value> total = gather_parts(shared, columns, rows);
        if (x >= across.capacity || y >= down.capacity) {
            piece_at(x, y) = total;
            return;
        }
        for (int below = 0; below <= rows.more; ++below) {
            for (int beside = below == 0 ? 1 : 0; beside <= columns.more; ++beside) {
                total.merge(piece_at(beside == 0 ? x : columns.own_piece + beside,
                                     below == 0 ? y : rows.own_piece + below));
            }
        }
        Plan plan = shared;
        plan.most_missing = 0.501F + fmaxf(excess(columns.span), excess(rows.span));
        this->finish(plan, x, y, total);
    }

private:
    /// What a thread reads along one axis.
    struct Part {
        GridSpan span;
        std::int64_t begin = 0;
        std::int64_t end = 0;
        /// Of a cell that is cut: so many pieces follow that place in the grid.
        int more = 0;
        int own_piece = 0;
    };

    [[nodiscard]] LIGHTWELL_PORTABLE static Part part_at(const GridCells& cells, int index) {
        const int piece = index - cells.capacity;
        const int cell = piece >= 0 ? cells.owners[piece] : index;
        if (cell < 0 || cell >= *cells.count) {
            return {};
        }
        const GridSpan span = cells.spans[cell];
        if (!cells.is_cut(span)) {
            return {span, span.first, span.last + 1};
        }
        const std::int64_t length = cells.piece_length;
        const int own = piece >= 0 ? piece : static_cast<int>(span.first / length);
        const std::int64_t cut = (own + 1) * length;
        return {span, piece >= 0 ? own * length : span.first,
                cut <= span.last ? cut : span.last + 1, static_cast<int>(span.last / length) - own,
                cells.capacity + own};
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
        for (std::int64_t row = rows.begin; row < rows.end; ++row) {
            const Value height = down.share(rows.span, row);
            for (std::int64_t column = columns.begin; column < columns.end; ++column) {
                if (const Value weight = height * across.share(columns.span, column); weight > 0) {
                    this->add(plan, this->first.raster.at(row, column), weight, total);
                }
            }
        }
        return total;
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
        const bool blends =
            is_within && (column.lean != 0 || row.lean != 0) && is_finite(row.cell, column.cell);
        for (int channel = 0; channel < cells.channels; ++channel) {
            const Value own = is_within ? value(row.cell, column.cell, channel) : 0;
            *reinterpret_cast<Value*>(const_cast<std::byte*>(pixels.at(y, x, channel))) =
                blends ? blended(own, row, column, channel) : own;
        }
    }

private:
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

    /// Adding up differences leaves a flat region exactly as it is. Halves do not overflow.
    [[nodiscard]] LIGHTWELL_PORTABLE Value blended(Value own, GridPixel row, GridPixel column,
                                                   int channel) const {
        const auto cell = [](GridPixel pixel, int side) {
            return pixel.cell + side * (int{pixel.lean > 0} - int{pixel.lean < 0});
        };
        const auto weight = [](GridPixel pixel, int side) {
            return side == 0 ? 1 - fabsf(pixel.lean) : fabsf(pixel.lean);
        };
        Value change = 0;
        Value total = 0;
        for (int corner = 0; corner < 4; ++corner) {
            const int y = cell(row, corner / 2);
            const int x = cell(column, corner % 2);
            if (is_finite(y, x)) {
                const Value area = weight(row, corner / 2) * weight(column, corner % 2);
                total += area;
                change += (value(y, x, channel) / 2 - own / 2) * area;
            }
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
