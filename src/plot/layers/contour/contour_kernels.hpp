#pragma once

#include <type_traits>

#include "kernel/for_each.hpp"
#include "plot/canvas/tint.hpp"
#include "plot/color/level_table.hpp"
#include "plot/data/value_range.hpp"
#include "plot/layers/contour/marching_square.hpp"

// Each pixel looks at the squares near it, so no list of segments is made, and the time and memory
// hardly depend on how many there are.

namespace lightwell::plot {

/// No pixel looks further than so many nodes away.
inline constexpr double most_contour_reach = 2.5;

/// One axis of a grid of nodes. Places along it count nodes.
template <class Real>
struct NodeAxis {
    Real start;  ///< The place of the edge of pixel 0.
    Real step;   ///< From one pixel to the next.
    Real pitch;  ///< In pixels, from one node to the next.
    int count;
    int stride;  ///< In values.

    [[nodiscard]] LIGHTWELL_PORTABLE Real place(Real pixels) const { return start + pixels * step; }

    [[nodiscard]] LIGHTWELL_PORTABLE Real clamped(Real place) const {
        const auto last = static_cast<Real>(count - 1);
        return place > 0 ? (place < last ? place : last) : 0;
    }

    /// The nodes of the squares that come within so many pixels of a place.
    [[nodiscard]] LIGHTWELL_PORTABLE int first_near(Real place, Real pixels) const {
        return static_cast<int>(clamped(place - pixels * std::abs(step)));
    }
    [[nodiscard]] LIGHTWELL_PORTABLE int last_near(Real place, Real pixels) const {
        return static_cast<int>(std::ceil(clamped(place + pixels * std::abs(step))));
    }
};

/// What both kernels know of the field and its levels. Band i lies between levels i - 1 and i.
template <class Real>
struct ContourField {
    const void* values;
    bool has_doubles;  ///< Only if `Real` is double.
    NodeAxis<Real> across;
    NodeAxis<Real> down;
    const LevelTable* table;

    /// The squares near a pixel.
    struct Patch {
        int left;
        int right;
        int top;
        int bottom;
        int first_band = 0;
        int last_band = 0;
        bool is_finite = true;
    };

    struct Corners {
        Real top_left;
        Real top_right;
        Real bottom_left;
        Real bottom_right;

        [[nodiscard]] LIGHTWELL_PORTABLE bool are_finite() const {
            // An infinity times zero is NaN.
            return top_left * 0 + top_right * 0 + bottom_left * 0 + bottom_right * 0 == 0;
        }
    };

    [[nodiscard]] LIGHTWELL_PORTABLE Real value(int column, int row) const {
        const int index = row * down.stride + column * across.stride;
        if constexpr (std::is_same_v<Real, double>) {
            if (has_doubles) {
                return static_cast<const double*>(values)[index];
            }
        }
        return static_cast<const float*>(values)[index];
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Corners corners(int left, int top, int right,
                                                     int bottom) const {
        return {value(left, top), value(right, top), value(left, bottom), value(right, bottom)};
    }

    /// Its sign is exact, even for a level that no float equals.
    [[nodiscard]] LIGHTWELL_PORTABLE Real height_above(int level, Real value) const {
        const LevelTable::Level& its = table->levels[level];
        if constexpr (std::is_same_v<Real, double>) {
            return value - its.value;
        } else {
            return (value - its.rounded) - its.remainder;
        }
    }

    [[nodiscard]] LIGHTWELL_PORTABLE MarchingSquare<Real> square(const Corners& of,
                                                                 int level) const {
        return {height_above(level, of.top_left), height_above(level, of.top_right),
                height_above(level, of.bottom_left), height_above(level, of.bottom_right)};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Patch patch(Real x, Real y, Real pixels) const {
        Patch near{across.first_near(x, pixels), across.last_near(x, pixels),
                   down.first_near(y, pixels), down.last_near(y, pixels)};
        Extremes<Real> extremes;
        Real zero = 0;
        for (int row = near.top; row <= near.bottom; ++row) {
            for (int column = near.left; column <= near.right; ++column) {
                const Real its = value(column, row);
                extremes.widen(its, its);
                zero += its * 0;
            }
        }
        const auto band_of = [&](Real its, int first) {
            return first_not_passed(first, table->count,
                                    [&](int level) { return height_above(level, its) > 0; });
        };
        near.is_finite = zero == 0;
        near.first_band = near.last_band = band_of(extremes.low, 0);
        if (near.first_band < table->count && height_above(near.first_band, extremes.high) > 0) {
            near.last_band = band_of(extremes.high, near.first_band + 1);
        }
        return near;
    }

    /// That of a place in the patch, or beyond the outermost nodes that of the nearest place within
    /// them. It is -1 in a square that lacks a value.
    [[nodiscard]] LIGHTWELL_PORTABLE int band_at(const Patch& near, Real x, Real y) const {
        x = across.clamped(x);
        y = down.clamped(y);
        const auto left = static_cast<int>(x);
        const auto top = static_cast<int>(y);
        x -= static_cast<Real>(left);
        y -= static_cast<Real>(top);
        const Corners its = corners(left, top, left + (x > 0 ? 1 : 0), top + (y > 0 ? 1 : 0));
        if (!its.are_finite()) {
            return -1;
        }
        return first_not_passed(near.first_band, near.last_band,
                                [&](int level) { return square(its, level).is_above(x, y); });
    }
};

/// A pixel's coverage goes by its distance from a line, so the width is the same however steep the
/// field is. Only the two levels that bound the pixel's own band can be the nearest.
template <class Real>
struct PaintContourLines {
    ContourField<Real> field;
    Canvas canvas;
    Real reach;     ///< The distance in pixels at which a line's coverage ends.
    float opacity;  ///< Less for a line that is thinner than a pixel.

    LIGHTWELL_PORTABLE void operator()(int column, int row) const {
        const Real x = field.across.place(static_cast<Real>(column) + Real(0.5));
        const Real y = field.down.place(static_cast<Real>(row) + Real(0.5));
        const auto near = field.patch(x, y, reach);
        const int band = near.first_band < near.last_band ? field.band_at(near, x, y) : -1;
        if (band < 0) {
            return;
        }
        // Most pixels have only one of the two near them, which then takes the first turn.
        const int first = band > near.first_band ? band - 1 : band;
        const float of_first = coverage(near, first, x, y);
        const float of_second =
            first < band && band < near.last_band ? coverage(near, band, x, y) : 0;
        const Pixel color = field.table->levels[of_second > of_first ? band : first].color;
        const float sum = of_first + of_second;
        if (sum > 0) {
            canvas.blend(column, row,
                         with_coverage(color, Tint::byte((sum < 1 ? sum : 1) * opacity * 255)));
        }
    }

private:
    static constexpr int side = 8;  ///< The most nodes each way in a patch, so they fit in a word.
    static_assert(2 * most_contour_reach + 3 <= side);

    LIGHTWELL_PORTABLE static int lowest_bit(std::uint64_t word) {
#ifdef __CUDA_ARCH__
        return __ffsll(static_cast<long long>(word)) - 1;
#else
        return __builtin_ctzll(word);
#endif
    }

    [[nodiscard]] LIGHTWELL_PORTABLE float coverage(const typename ContourField<Real>::Patch& near,
                                                    int level, Real x, Real y) const {
        // The crossed squares are found first, so that a warp's threads measure theirs together.
        std::uint64_t above = 0;
        std::uint64_t squares = 0;
        for (int row = near.bottom; row >= near.top; --row) {
            unsigned of_row = 0;
            for (int column = near.right; column >= near.left; --column) {
                of_row = 2 * of_row + (field.height_above(level, field.value(column, row)) > 0);
            }
            above = above << side | of_row;
            squares =
                row < near.bottom ? squares << side | ((1U << (near.right - near.left)) - 1) : 0;
        }
        squares &= (above ^ above >> 1) | (above ^ above >> side) | (above ^ above >> (side + 1));

        const Real farthest = reach * reach;
        Real least = farthest;
        for (; squares != 0; squares &= squares - 1) {
            const int bit = lowest_bit(squares);
            const int left = near.left + bit % side;
            const int top = near.top + bit / side;
            const auto corners = field.corners(left, top, left + 1, top + 1);
            if (near.is_finite || corners.are_finite()) {
                least = field.square(corners, level)
                            .nearer(least, x - static_cast<Real>(left), y - static_cast<Real>(top),
                                    field.across.pitch, field.down.pitch);
            }
        }
        return least < farthest ? static_cast<float>(reach - std::sqrt(least)) : 0;
    }
};

/// A pixel that is not all in one band takes the mean of samples, no two in a row or a column.
template <class Real>
struct PaintContourBands {
    ContourField<Real> field;
    Canvas canvas;
    float opacity;

    LIGHTWELL_PORTABLE void operator()(int column, int row) const {
        constexpr int samples = 16;
        constexpr Real half = 0.5;
        const auto left = static_cast<Real>(column);
        const auto top = static_cast<Real>(row);
        const Real x = field.across.place(left + half);
        const Real y = field.down.place(top + half);
        if (std::abs(x - field.across.clamped(x)) > half ||
            std::abs(y - field.down.clamped(y)) > half) {
            return;
        }
        const auto near = field.patch(x, y, half);
        if (near.is_finite && near.first_band == near.last_band) {
            canvas.blend(column, row,
                         with_coverage(field.table->levels[near.first_band].color,
                                       Tint::byte(opacity * 255)));
            return;
        }
        Tint sum;
        for (int sample = 0; sample < samples; ++sample) {
            const auto within = [](int step) { return (static_cast<Real>(step) + half) / samples; };
            const int band =
                field.band_at(near, field.across.place(left + within(sample)),
                              field.down.place(top + within((sample * 5 + 2) % samples)));
            const Pixel color = band >= 0 ? field.table->levels[band].color : 0;
            const Tint its = Tint::of(color, static_cast<float>(alpha_of(color)));
            sum = {sum.red + its.red, sum.green + its.green, sum.blue + its.blue,
                   sum.alpha + its.alpha};
        }
        if (sum.alpha > 0) {
            sum.with_alpha(sum.alpha / (255 * samples) * opacity).paint(canvas, column, row);
        }
    }
};

/// Gives each warp 8 by 4 pixels in place of a row of 32, so that far fewer meet a contour.
template <class Paint>
struct InContourTiles {
    Paint paint;

    [[nodiscard]] kernel::Grid grid() const {
        return {(paint.canvas.width + 31) & ~31, (paint.canvas.height + 3) & ~3};
    }

    LIGHTWELL_PORTABLE void operator()(std::int64_t column, std::int64_t row) const {
        const auto x = static_cast<int>((column & ~31) + (row & 3) * 8 + (column & 7));
        const auto y = static_cast<int>((row & ~3) + (column >> 3 & 3));
        if (x < paint.canvas.width && y < paint.canvas.height) {
            paint(x, y);
        }
    }
};

}  // namespace lightwell::plot
