#include "plot/decor/legend.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "plot/canvas/stitches.hpp"

namespace lightwell::plot {
namespace {

/// The measures of a legend, in pixels.
struct LegendMeasures {
    int text;
    int row;
    int pad;
    int symbol;
    int inset;

    /// Each step from 0 to `last_step` is smaller.
    static constexpr int last_step = 4;

    LegendMeasures(const Style& style, int step, bool has_only_markers)
        : text(style.pixels(13 - step)),
          row(style.pixels(19 - 2 * step)),
          pad(style.pixels(7 - step)),
          symbol(style.pixels(step > 0 && has_only_markers ? 12 - step : 20 - 2 * step)),
          inset(style.pixels(8 - step)) {}

    [[nodiscard]] int text_x() const { return pad + symbol + pad; }
    [[nodiscard]] int most_rows(const Rect& axes) const {
        return (axes.height - 2 * inset - pad) / row;
    }
};

/// Entries run down each column in turn.
struct LegendGrid {
    LegendMeasures measures;
    int rows;
    std::vector<int> text_widths{};  ///< Of each column.

    [[nodiscard]] int width() const {
        int sum = measures.pad;
        for (const int text_width : text_widths) {
            sum += measures.text_x() + text_width;
        }
        return sum;
    }
    [[nodiscard]] int height() const { return rows * measures.row + measures.pad; }
};

/// No label gets more than `text_room`.
LegendGrid legend_grid(MarkList& marks, std::span<const LegendEntry> entries,
                       const LegendMeasures& measures, int columns, double text_room) {
    LegendGrid grid{measures, kernel::ceil_div(static_cast<int>(entries.size()), columns)};
    for (std::size_t index = 0; index < entries.size(); ++index) {
        if (index % grid.rows == 0) {
            grid.text_widths.push_back(0);
        }
        const double width =
            std::min(marks.text_width(entries[index].label, measures.text), text_room);
        grid.text_widths.back() =
            std::max(grid.text_widths.back(), static_cast<int>(std::ceil(width)));
    }
    return grid;
}

/// For more entries than one column holds: the largest text at which they leave most of the data in
/// sight. Failing that, the smallest, with labels cut short if need be.
std::optional<LegendGrid> compact_legend(MarkList& marks, const Style& style, const Rect& axes,
                                         std::span<const LegendEntry> entries) {
    constexpr std::size_t most_entries = 128;
    const bool has_only_markers = std::ranges::all_of(entries, [](const LegendEntry& entry) {
        return entry.symbol == LegendEntry::Symbol::marker;
    });
    const auto fit = [&](int step, double ems, double share) -> std::optional<LegendGrid> {
        const LegendMeasures measures(style, step, has_only_markers);
        const int rows = measures.most_rows(axes);
        if (rows < 1 || entries.size() > most_entries) {
            return std::nullopt;
        }
        LegendGrid grid = legend_grid(marks, entries, measures,
                                      kernel::ceil_div(static_cast<int>(entries.size()), rows),
                                      ems * measures.text);
        const bool fits = grid.width() <= axes.width - 2 * measures.inset &&
                          1.0 * grid.width() * grid.height() <= share * axes.width * axes.height;
        return fits ? std::optional(std::move(grid)) : std::nullopt;
    };
    constexpr double whole_labels = 1000;
    std::optional<LegendGrid> grid;
    for (int step = 1; !grid && step <= LegendMeasures::last_step; ++step) {
        grid = fit(step, whole_labels, 0.3);
    }
    for (const double ems : {whole_labels, 12.0, 8.0, 6.0, 4.0}) {
        grid = grid ? grid : fit(LegendMeasures::last_step, ems, 0.6);
    }
    return grid;
}

void add_symbol(MarkList& marks, const Style& style, const LegendEntry& entry, const Rect& slot,
                int text_size) {
    // A series that is nearly transparent must still be told from the others. A box needs less.
    const unsigned least_alpha = entry.symbol == LegendEntry::Symbol::box ? 38 : 160;
    const Pixel color = (entry.color & 0xFFFFFFU) | std::max(alpha_of(entry.color), least_alpha)
                                                        << 24;
    if (entry.symbol == LegendEntry::Symbol::marker) {
        const int size = std::min(style.pixels(11), text_size);
        const Glyph& dot = marks.font().glyph(U'●', size);
        marks.text("●", slot.x + slot.width / 2.0,
                   slot.y + (slot.height - dot.height) / 2 + dot.top, {size, color, 0.5});
        return;
    }
    const int height = entry.symbol == LegendEntry::Symbol::line
                           ? style.pixels(2)
                           : std::min(style.pixels(10), text_size);
    const Rect bar{slot.x, slot.y + (slot.height - height) / 2, slot.width, height};
    const Stitches stitches = Stitches::of(entry.dashes);
    const int unit = entry.dashes == Dashes::solid ? bar.width : height;
    for (int at = 0; at < bar.width; at += unit) {
        if (stitches.has_ink(at / unit)) {
            marks.rectangle(bar.intersection({bar.x + at, bar.y, unit, height}), color);
        }
    }
}

/// Only the first `listed` entries have a symbol.
void add_legend_box(MarkList& marks, const Style& style, const Rect& axes, Corner corner,
                    const LegendGrid& grid, std::span<const LegendEntry> entries, int listed) {
    const LegendMeasures& measures = grid.measures;
    Rect box{0, 0, grid.width(), grid.height()};
    const bool is_left = corner == Corner::top_left || corner == Corner::bottom_left;
    const bool is_top = corner == Corner::top_left || corner == Corner::top_right;
    box.x = is_left ? axes.x + measures.inset : axes.right() - measures.inset - box.width;
    box.y = is_top ? axes.y + measures.inset : axes.bottom() - measures.inset - box.height;
    marks.rectangle(box, with_coverage(style.background(), 225));
    marks.outline(box, style.line(), over(with_coverage(style.ink(), 70), style.background()));

    const int digit_height = marks.font().digit_height(measures.text);
    int left = box.x;
    for (int index = 0; index < std::ssize(entries); ++index) {
        const int row = index % grid.rows;
        const int text_width = grid.text_widths[index / grid.rows];
        const int top = box.y + measures.pad / 2 + row * measures.row;
        if (index < listed) {
            add_symbol(marks, style, entries[index],
                       {left + measures.pad, top, measures.symbol, measures.row}, measures.text);
        }
        marks.text(entries[index].label, left + measures.text_x(),
                   top + (measures.row + digit_height) / 2,
                   {measures.text, style.ink(), 0, static_cast<double>(text_width)});
        left += row == grid.rows - 1 ? measures.text_x() + text_width : 0;
    }
}

}  // namespace

void add_legend(MarkList& marks, const Style& style, const Rect& axes, Corner corner,
                std::span<const LegendEntry> entries) {
    if (corner == Corner::none || entries.empty()) {
        return;
    }
    const LegendMeasures measures(style, 0, false);
    const double text_room = axes.width * 0.75 - measures.text_x() - measures.pad;
    const auto rows =
        static_cast<int>(std::min<std::int64_t>(std::ssize(entries), measures.most_rows(axes)));
    const bool has_all = rows == std::ssize(entries);
    if (const auto grid = has_all ? std::nullopt : compact_legend(marks, style, axes, entries)) {
        add_legend_box(marks, style, axes, corner, *grid, entries,
                       static_cast<int>(entries.size()));
        return;
    }
    if (rows < 1 || text_room < measures.text) {
        return;
    }
    std::vector<LegendEntry> shown(entries.begin(), entries.begin() + rows);
    const int listed = has_all ? rows : rows - 1;
    if (!has_all) {
        shown.back().label = std::to_string(std::ssize(entries) - listed) + " more";
    }
    add_legend_box(marks, style, axes, corner, legend_grid(marks, shown, measures, 1, text_room),
                   shown, listed);
}

}  // namespace lightwell::plot
