#include "plot/decor/legend.hpp"

#include <algorithm>

namespace lightwell::plot {
namespace {

void add_symbol(MarkList& marks, const Style& style, const LegendEntry& entry, const Rect& slot) {
    // A series that is nearly transparent must still be told from the others.
    const Pixel color = (entry.color & 0xFFFFFFU) | std::max(alpha_of(entry.color), 160U) << 24;
    if (entry.symbol == LegendEntry::Symbol::marker) {
        const Glyph& dot = marks.font().glyph(U'●', style.pixels(11));
        marks.text("●", slot.x + slot.width / 2.0,
                   slot.y + (slot.height - dot.height) / 2 + dot.top,
                   {style.pixels(11), color, 0.5});
        return;
    }
    const int height = style.pixels(entry.symbol == LegendEntry::Symbol::line ? 2 : 10);
    marks.rectangle({slot.x, slot.y + (slot.height - height) / 2, slot.width, height}, color);
}

}  // namespace

void add_legend(MarkList& marks, const Style& style, const Rect& axes, Corner corner,
                std::span<const LegendEntry> entries) {
    const int inset = style.pixels(8);
    const int pad = style.pixels(7);
    const int row_height = style.pixels(19);
    const int symbol_width = style.pixels(20);
    const int text_x = pad + symbol_width + pad;
    const double text_room = axes.width * 0.75 - text_x - pad;
    const std::int64_t rows =
        std::min<std::int64_t>(std::ssize(entries), (axes.height - 2 * inset - pad) / row_height);
    if (corner == Corner::none || rows < 1 || text_room < style.label_size()) {
        return;
    }
    const std::int64_t listed = rows < std::ssize(entries) ? rows - 1 : rows;
    const std::string rest =
        listed < rows ? std::to_string(std::ssize(entries) - listed) + " more" : "";
    const auto label = [&](std::int64_t row) -> const std::string& {
        return row < listed ? entries[row].label : rest;
    };
    double widest = 0;
    for (std::int64_t row = 0; row < rows; ++row) {
        widest = std::max(widest, marks.text_width(label(row), style.label_size()));
    }

    Rect box{0, 0, text_x + static_cast<int>(std::ceil(std::min(widest, text_room))) + pad,
             static_cast<int>(rows) * row_height + pad};
    const bool is_left = corner == Corner::top_left || corner == Corner::bottom_left;
    const bool is_top = corner == Corner::top_left || corner == Corner::top_right;
    box.x = is_left ? axes.x + inset : axes.right() - inset - box.width;
    box.y = is_top ? axes.y + inset : axes.bottom() - inset - box.height;
    marks.rectangle(box, with_coverage(style.background(), 225));
    marks.outline(box, style.line(), over(with_coverage(style.ink(), 70), style.background()));

    const int digit_height = marks.font().digit_height(style.label_size());
    for (int row = 0; row < rows; ++row) {
        const int top = box.y + pad / 2 + row * row_height;
        if (row < listed) {
            add_symbol(marks, style, entries[row], {box.x + pad, top, symbol_width, row_height});
        }
        marks.text(label(row), box.x + text_x, top + (row_height + digit_height) / 2,
                   {style.label_size(), style.ink(), 0, text_room});
    }
}

}  // namespace lightwell::plot
