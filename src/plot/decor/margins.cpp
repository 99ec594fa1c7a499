#include "plot/decor/margins.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>

#include <lightwell/plot/figure_options.hpp>

namespace lightwell::plot {
namespace {

using MarginPart = int Margins::*;

constexpr std::array column_parts{&Margins::y_ticks, &Margins::y_caption, &Margins::overhang,
                                  &Margins::color_bar, &Margins::color_bar_caption};
constexpr std::array bar_parts{&Margins::color_bar, &Margins::color_bar_caption};
constexpr std::array row_parts{&Margins::title, &Margins::headroom, &Margins::x_ticks,
                               &Margins::x_note, &Margins::x_caption};

/// What the panels of a row, or of a column, have in common.
struct Lane {
    Margins margins;
    bool is_of_fields = true;
    int begin = 0;  ///< Of the room between the margins.
    int length = 0;

    void widen(const Margins& other, std::span<const MarginPart> parts) {
        for (const MarginPart part : parts) {
            margins.*part = std::max(margins.*part, other.*part);
        }
    }

    /// Takes from `own` the parts that this has lost.
    void trim(Margins& own, std::span<const MarginPart> parts) const {
        for (const MarginPart part : parts) {
            own.*part = std::min(own.*part, margins.*part);
        }
    }

    /// Leaves out one group of parts after another, until the data has its share of the cell.
    void fit(int cell_begin, int cell_length, int wanted_pad, const Metrics& metrics,
             std::initializer_list<std::initializer_list<MarginPart>> order,
             int (Margins::*before)() const, int (Margins::*after)() const) {
        const int least = std::max(metrics.least_data, cell_length * 2 / 5);
        const int pad = std::min(wanted_pad, cell_length / 8);
        const auto room = [&] {
            return cell_length - 2 * pad - (margins.*before)() - (margins.*after)();
        };
        for (const auto* group = order.begin(); group != order.end() && room() < least; ++group) {
            for (const MarginPart part : *group) {
                margins.*part = 0;
            }
        }
        begin = cell_begin + pad + (margins.*before)();
        length = room();
    }
};

void fit_column(Lane& column, const Rect& cell, const Metrics& metrics) {
    const std::initializer_list<MarginPart> ticks{&Margins::y_ticks, &Margins::overhang};
    const std::initializer_list<MarginPart> bar{&Margins::color_bar};
    column.fit(cell.x, cell.width, metrics.pad, metrics,
               {{&Margins::color_bar_caption},
                {&Margins::y_caption},
                column.is_of_fields ? ticks : bar,
                column.is_of_fields ? bar : ticks},
               &Margins::left, &Margins::right);
}

void fit_row(Lane& row, const Rect& cell, const Metrics& metrics, bool is_alone) {
    // What an image loses in height it loses in width too, so rows of them stand closer.
    const bool is_close = row.is_of_fields && !is_alone;
    const int pad = is_close ? std::min(metrics.pad, metrics.style.gap()) : metrics.pad;
    // Labels would mislead without their note, so it goes only with them.
    row.fit(cell.y, cell.height, pad, metrics,
            {{&Margins::x_caption},
             {&Margins::x_ticks, &Margins::x_note},
             {&Margins::title},
             {&Margins::headroom}},
            &Margins::top, &Margins::bottom);
}

Size size_of_axes(const Needs& needs, Size room, int most_free_height) {
    if (needs.aspect == 0) {
        return {room.width, std::min(room.height, most_free_height)};
    }
    const auto side = [&](double wanted, int most) {
        return static_cast<int>(
            std::lround(std::min<double>(std::max<double>(wanted, needs.least_side), most)));
    };
    return {side(room.height * needs.aspect, room.width),
            side(room.width / needs.aspect, room.height)};
}

/// All but how far down the cell it goes.
void place_across(const Needs& needs, const Lane& column, const Lane& row, const Metrics& metrics,
                  int most_free_height, Place& place) {
    row.trim(place.kept, row_parts);
    if (place.kept.headroom == 0) {
        place.kept.y_ticks = place.kept.color_bar = place.kept.color_bar_caption = 0;
    }
    const Size size = size_of_axes(needs, {column.length, row.length}, most_free_height);
    place.axes = {column.begin + (column.length - size.width) / 2, 0, size.width, size.height};
    place.color_bar = {};
    if (place.kept.color_bar > 0) {
        place.color_bar = {place.axes.right() + metrics.bar_distance, 0, metrics.bar_width,
                           std::max(size.height, std::min(metrics.style.pixels(64), row.length))};
    }
}

}  // namespace

Rect Cells::at(int row, int column) const {
    const int x = area.width * column / columns;
    const int y = area.height * row / rows;
    return {area.x + x, area.y + y, area.width * (column + 1) / columns - x,
            area.height * (row + 1) / rows - y};
}

void find_places(const Cells& cells, const Metrics& metrics, std::span<const Needs> needs,
                 std::span<Place> places) {
    const auto count = static_cast<int>(needs.size());
    std::array<Lane, PanelGrid::most_each_way> columns;
    for (int index = 0; index < count; ++index) {
        Lane& column = columns.at(index % cells.columns);
        column.widen(needs[index].margins, column_parts);
        column.is_of_fields = column.is_of_fields && needs[index].is_field;
    }
    // Columns with colour bars give them the same room, so that like images are of one size.
    Lane bars;
    for (const Lane& column : columns) {
        bars.widen(column.margins, bar_parts);
    }
    for (int column = 0; column < cells.columns; ++column) {
        if (columns.at(column).margins.color_bar > 0) {
            columns.at(column).widen(bars.margins, bar_parts);
        }
        fit_column(columns.at(column), cells.at(0, column), metrics);
    }

    for (int first = 0; first < count; first += cells.columns) {
        const int past = std::min(first + cells.columns, count);
        Lane row;
        for (int index = first; index < past; ++index) {
            Margins& kept = places[index].kept = needs[index].margins;
            columns.at(index - first).trim(kept, column_parts);
            kept.headroom = kept.y_ticks > 0 || kept.color_bar > 0 ? metrics.note_height() : 0;
            row.widen(kept, row_parts);
            row.is_of_fields = row.is_of_fields && needs[index].is_field;
        }
        fit_row(row, cells.at(first), metrics, cells.rows == 1);
        const int most_free_height =
            cells.allows_tall_axes ? row.length : cells.area.width / cells.columns * 5 / 6;
        int tallest = 0;
        for (int index = first; index < past; ++index) {
            Place& place = places[index];
            place_across(needs[index], columns.at(index - first), row, metrics, most_free_height,
                         place);
            tallest = std::max({tallest, place.axes.height, place.color_bar.height});
        }
        for (Place& place : places.subspan(first, past - first)) {
            place.axes.y = row.begin + (row.length - tallest) / 2;
            place.color_bar.y = place.color_bar.empty() ? 0 : place.axes.y;
        }
    }
}

}  // namespace lightwell::plot
