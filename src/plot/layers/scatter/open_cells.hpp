#pragma once

#include "plot/layers/scatter/marker_planes.hpp"

namespace lightwell::plot {

/// A bit for each cell that a marker could still change, if it lies under all those stamped so far.
/// A word holds a square tile, with a byte for each row, so a small marker reads four at most.
struct OpenCells {
    static constexpr int side = 8;

    std::uint64_t* tiles = nullptr;
    int tiles_across = 0;

    /// Calls `visit(column, row)` for each open cell of a box, counted from its corner.
    template <class Visit>
    LIGHTWELL_PORTABLE void visit_box(int left, int bottom, int columns, int rows,
                                      const Visit& visit) const {
        for (int up = 0; up < rows; up += side) {
            for (int across = 0; across < columns; across += side) {
                std::uint64_t open = window(left + across, bottom + up,
                                            within_tile(columns - across), within_tile(rows - up));
                for (; open != 0; open &= open - 1) {
                    const unsigned bit = lowest_bit(open);
                    visit(across + static_cast<int>(bit % side), up + static_cast<int>(bit / side));
                }
            }
        }
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE static unsigned within_tile(int cells) {
        return cells < side ? cells : side;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE static std::uint64_t first_columns(unsigned count) {
        return std::uint64_t{(1U << count) - 1} * 0x0101010101010101U;
    }

    /// A box no larger than a tile, as one that starts at its corner. With all of a marker's cells
    /// in one word, a GPU's neighbouring threads go through theirs in step.
    [[nodiscard]] LIGHTWELL_PORTABLE std::uint64_t window(unsigned left, unsigned bottom,
                                                          unsigned columns, unsigned rows) const {
        const unsigned x = left % side;
        const unsigned y = bottom % side;
        const std::uint64_t from_first = first_columns(side - x);
        const auto joined = [&](const std::uint64_t* tile) {
            const std::uint64_t next = x + columns > side ? tile[1] : 0;
            return (tile[0] >> x & from_first) | (next << (side - x) & ~from_first);
        };
        const std::uint64_t* corner = tiles + (bottom / side * tiles_across + left / side);
        const std::uint64_t above =
            y + rows > side ? joined(corner + tiles_across) << side * (side - y) : 0;
        return (joined(corner) >> side * y | above) & first_columns(columns) &
               ~std::uint64_t{0} >> side * (side - rows);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE static unsigned lowest_bit(std::uint64_t word) {
#ifdef __CUDA_ARCH__
        return static_cast<unsigned>(__ffsll(static_cast<long long>(word)) - 1);
#else
        return static_cast<unsigned>(__builtin_ctzll(word));
#endif
    }
};

/// Its grid is (tile across, row of cells). It leaves the rows past the last, which no box reaches.
struct FindOpenCells {
    MarkerPlanes planes;
    int columns;
    OpenCells open;

    LIGHTWELL_PORTABLE void operator()(std::int64_t tile, std::int64_t row) const {
        constexpr int side = OpenCells::side;
        unsigned bits = 0;
        for (int bit = 0; bit < side; ++bit) {
            const std::int64_t column = tile * side + bit;
            if (column < columns && !planes.is_closed(row * columns + column)) {
                bits |= 1U << bit;
            }
        }
        // Every supported machine is little-endian.
        auto* rows = reinterpret_cast<std::uint8_t*>(open.tiles + row / side * open.tiles_across);
        rows[tile * side + row % side] = static_cast<std::uint8_t>(bits);
    }
};

}  // namespace lightwell::plot
