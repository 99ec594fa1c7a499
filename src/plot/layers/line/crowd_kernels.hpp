#pragma once

#include "plot/layers/line/paint.hpp"
#include "plot/layers/line/trace_kernels.hpp"

// Many series of few samples, without a mask for each: every pixel works out for itself how the
// links that pass near it cover it. The picture has the same bytes as that of the masks.
namespace lightwell::plot {

/// What the kernels share. All zero bytes is where `columns`, `marks` and `is_refused` start.
struct Crowd {
    static constexpr int word_bits = 32;
    /// More links than this near one column cost more than masks do.
    static constexpr int most_near = 16;

    /// A link's start, and its `Shaft` but for the inverse, which would spoil the alignment.
    struct alignas(16) Piece {
        float x;
        float y;
        float across;
        float up;
    };

    /// The links near a column, in a form that only ever rises.
    struct Column {
        std::uint64_t from_last;  ///< The number of links, less the first one's.
        std::uint64_t end;
    };

    Coordinates samples;
    Projection projection;
    Nib nib;
    int width;
    int height;
    int series_count;
    std::int64_t begin;  ///< The sample at which link 0 starts.
    int links;
    /// A cell is 2 to this power rows of one column.
    int cell_shift;

    // For each link, and within that each series.
    Piece* pieces = nullptr;
    float* inverse_squares = nullptr;
    Column* columns = nullptr;
    /// For each cell, a bit for each series that may have ink there.
    std::uint32_t* marks = nullptr;
    /// Not zero if x wanders or crowds, so that the series need masks after all.
    std::uint32_t* is_refused = nullptr;

    [[nodiscard]] LIGHTWELL_PORTABLE int words() const {
        return kernel::ceil_div(series_count, word_bits);
    }
    [[nodiscard]] LIGHTWELL_PORTABLE int cells_up() const {
        return ((height - 1) >> cell_shift) + 1;
    }
    [[nodiscard]] LIGHTWELL_PORTABLE std::uint32_t* marks_of(int column, int cell) const {
        return marks + (std::int64_t{column} * cells_up() + cell) * words();
    }
    /// With room for rounding, and for a dot's move to the middle of its strip.
    [[nodiscard]] LIGHTWELL_PORTABLE float reach() const { return nib.reach + 0.08F; }
};

/// Finds the links near each column, from x alone. Its grid is (link, series that has its own x).
struct FindCrowdColumns {
    Crowd crowd;
    bool may_refuse;

    LIGHTWELL_PORTABLE void operator()(std::int64_t link, std::int64_t series) const {
        const Projection& projection = crowd.projection;
        const std::int64_t index = crowd.begin + link;
        const double x = crowd.samples.x_at(series, index);
        if (!has_place(x, projection.x.scale()) || kernel::peek(crowd.is_refused) != 0) {
            return;
        }
        const double next =
            index + 1 < crowd.samples.y.columns ? crowd.samples.x_at(series, index + 1) : x;
        const bool leads_on =
            index + 1 < crowd.samples.y.columns && has_place(next, projection.x.scale());
        const double from = projection.x.offset(x);
        const double to = leads_on ? projection.x.offset(next) : from;
        const PixelRange near = PixelRange::near(static_cast<float>(projection.x.pixel(from)),
                                                 static_cast<float>(projection.x.pixel(to)),
                                                 crowd.reach() + 0.25F, crowd.width);
        const int strips = projection.strip(to) - projection.strip(from);
        bool is_refused = may_refuse && leads_on && near.count() > 0 && strips * strips <= 1;
        const auto from_last = static_cast<std::uint64_t>(crowd.links - link);
        const auto end = static_cast<std::uint64_t>(link + 1);
        for (int column = near.first; column <= near.last && !is_refused; ++column) {
            Crowd::Column& its = crowd.columns[column];
            // A race may hide a few too many links, which costs only time.
            const bool is_late =
                kernel::raise_to(&its.from_last, from_last) > from_last + Crowd::most_near;
            const bool is_early = kernel::raise_to(&its.end, end) > end + Crowd::most_near;
            is_refused = may_refuse && (is_late || is_early);
        }
        if (is_refused) {
            kernel::raise_byte(crowd.is_refused, 0, 1);
        }
    }
};

/// Writes each link's piece, and marks the cells that it passes. Its grid is (series, link).
struct MarkCrowd {
    Crowd crowd;

    LIGHTWELL_PORTABLE void operator()(std::int64_t series, std::int64_t link) const {
        if (*crowd.is_refused != 0) {
            return;
        }
        constexpr float far = -1e6F;
        Segment segment{far, far, far, far};
        const Vertex from = vertex(series, crowd.begin + link);
        const Vertex to = vertex(series, crowd.begin + link + 1);
        if (!from.is_gap() && to.is_gap()) {
            const float x = crowd.projection.column_of(from.strip);
            segment = {x, from.row, x, from.row};
        } else if (Link(crowd.projection, from, to).is_stroke) {
            crowd.projection.clip(from.offset, to.offset, segment);
        }
        const Shaft shaft = Shaft::of(segment.to_x - segment.from_x, segment.to_y - segment.from_y);
        const std::int64_t at = link * crowd.series_count + series;
        crowd.pieces[at] = {segment.from_x, segment.from_y, shaft.run, shaft.rise};
        crowd.inverse_squares[at] = shaft.inverse_square;
        mark(static_cast<int>(series), segment, shaft);
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE Vertex vertex(std::int64_t series, std::int64_t index) const {
        return index < crowd.samples.y.columns ? crowd.projection(crowd.samples.at(series, index))
                                               : Vertex{};
    }

    LIGHTWELL_PORTABLE void mark(int series, const Segment& segment, const Shaft& shaft) const {
        const float reach = crowd.reach();
        const PixelRange rows = PixelRange::near(segment.from_y, segment.to_y, reach, crowd.height);
        const bool is_level = fabsf(shaft.rise) < 1;
        const float per_row = is_level ? 0 : 1 / shaft.rise;
        const auto x_at = [&](float row) {
            const float share = (row - segment.from_y) * per_row;
            return segment.from_x + (share > 0 ? (share < 1 ? share : 1) : 0) * shaft.run;
        };
        for (int cell = rows.first >> crowd.cell_shift;
             rows.count() > 0 && cell <= rows.last >> crowd.cell_shift; ++cell) {
            const auto bottom = static_cast<float>(cell << crowd.cell_shift);
            const auto top = static_cast<float>(((cell + 1) << crowd.cell_shift) - 1);
            const PixelRange near =
                PixelRange::near(x_at(bottom - reach), is_level ? segment.to_x : x_at(top + reach),
                                 reach, crowd.width);
            for (int column = near.first; column <= near.last; ++column) {
                set_bits(crowd.marks_of(column, cell) + series / Crowd::word_bits,
                         1U << series % Crowd::word_bits);
            }
        }
    }

    // NOLINTNEXTLINE(readability-non-const-parameter): it is written
    LIGHTWELL_PORTABLE static void set_bits(std::uint32_t* word, std::uint32_t bits) {
#ifdef __CUDA_ARCH__
        atomicOr(word, bits);
#else
        if ((kernel::peek(word) & bits) == 0) {
            __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
        }
#endif
    }
};

/// Lays the series over what earlier ones came to. Its grid is (row, column).
struct PaintCrowd {
    Crowd crowd;
    const Pixel* colors;
    float opacity;
    /// Whether it pays to look for the last series that hides all those under it.
    bool may_hide;
    Tint* tints;

    LIGHTWELL_PORTABLE void operator()(std::int64_t y, std::int64_t x) const {
        if (*crowd.is_refused != 0) {
            return;
        }
        const Crowd::Column column = crowd.columns[x];
        const Spot spot{static_cast<float>(x), static_cast<float>(y),
                        (crowd.links - static_cast<int>(column.from_last)) * crowd.series_count,
                        static_cast<int>(column.end) * crowd.series_count};
        const std::uint32_t* marks =
            crowd.marks_of(static_cast<int>(x), static_cast<int>(y) >> crowd.cell_shift);
        const int first = may_hide ? first_that_shows(spot, marks) : first_marked(marks);
        if (first < 0) {
            return;
        }
        Tint tint = tints[y * crowd.width + x];
        for (int word = first / Crowd::word_bits; word < crowd.words(); ++word) {
            const int skipped = word == first / Crowd::word_bits ? first % Crowd::word_bits : 0;
            for (std::uint32_t bits = marks[word] & ~0U << skipped; bits != 0; bits &= bits - 1) {
                const int series = word * Crowd::word_bits + highest_bit(bits & (0 - bits));
                if (const unsigned ink = coverage(spot, series); ink > 0) {
                    const Pixel color = colors[series];
                    tint = Tint::of(color, alpha_of_ink(ink, color, opacity)).over(tint);
                }
            }
        }
        tints[y * crowd.width + x] = tint;
    }

private:
    /// A pixel, and where the pieces of series 0 that are near it begin and end.
    struct Spot {
        float x;
        float y;
        int begin;
        int end;
    };

    [[nodiscard]] LIGHTWELL_PORTABLE static int highest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
        return 31 - __clz(static_cast<int>(bits));
#else
        return 31 - __builtin_clz(bits);
#endif
    }

    [[nodiscard]] LIGHTWELL_PORTABLE unsigned coverage(const Spot& spot, int series) const {
        const float beyond = crowd.nib.reach * crowd.nib.reach + 1;
        float least = beyond;
        for (int at = spot.begin + series; at < spot.end; at += crowd.series_count) {
            const Crowd::Piece piece = crowd.pieces[at];
            const Shaft shaft{piece.across, piece.up, crowd.inverse_squares[at]};
            const float across = spot.x - piece.x;
            const float up = spot.y - piece.y;
            const float square = shaft.distance_squared(across, up, shaft.nearest(across, up));
            least = square < least ? square : least;
        }
        return least < beyond ? crowd.nib.coverage(least) : 0;
    }

    /// Rounded down to a word; -1 if there is none.
    [[nodiscard]] LIGHTWELL_PORTABLE int first_marked(const std::uint32_t* marks) const {
        for (int word = 0; word < crowd.words(); ++word) {
            if (marks[word] != 0) {
                return word * Crowd::word_bits;
            }
        }
        return -1;
    }

    /// The last series that is opaque here, or else the first with ink; -1 if there is none.
    [[nodiscard]] LIGHTWELL_PORTABLE int first_that_shows(const Spot& spot,
                                                          const std::uint32_t* marks) const {
        int first = -1;
        bool is_hidden = false;
        for (int word = crowd.words() - 1; word >= 0 && !is_hidden; --word) {
            for (std::uint32_t bits = marks[word]; bits != 0 && !is_hidden;) {
                const int bit = highest_bit(bits);
                bits ^= 1U << bit;
                const unsigned ink = coverage(spot, word * Crowd::word_bits + bit);
                first = ink > 0 ? word * Crowd::word_bits + bit : first;
                is_hidden = ink == 255;
            }
        }
        return first;
    }
};

}  // namespace lightwell::plot
