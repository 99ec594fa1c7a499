#pragma once

#include <span>

#include "plot/decor/panel_layout.hpp"

namespace lightwell::plot {

/// Equal cells, row by row.
struct Cells {
    Rect area;
    int rows = 1;
    int columns = 1;
    bool allows_tall_axes = true;  ///< Else axes with no aspect stay lower than a cell is wide.

    [[nodiscard]] Rect at(int row, int column) const;
    [[nodiscard]] Rect at(int index) const { return at(index / columns, index % columns); }
};

/// Finds a place for each of the `needs`, which may be fewer than the cells.
///
/// The panels of a column get the same left and right margins, and those of a row the same top and
/// bottom ones, with the tops of their axes level. While the margins would leave the data too
/// little, the least useful part is left out of the whole row or column.
void find_places(const Cells& cells, const Metrics& metrics, std::span<const Needs> needs,
                 std::span<Place> places);

}  // namespace lightwell::plot
