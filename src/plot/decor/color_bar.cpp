#include "plot/decor/color_bar.hpp"

#include <algorithm>
#include <cmath>

namespace lightwell::plot {

int ColorBar::label_room(Font& font, const Metrics& metrics, Norm norm) {
    const auto advance = [&](char32_t character) {
        const Glyph& glyph = font.glyph(character, metrics.style.label_size());
        return static_cast<int>(std::lround(glyph.advance));
    };
    // Only even ticks can be shortened to suit their room.
    if (!Spacing{norm}.is_linear() || metrics.bar_decimals >= 4) {
        return advance(U'−') + 6 * advance(U'0');
    }
    return advance(U'−') + advance(U'.') + (1 + metrics.bar_decimals) * advance(U'0');
}

Lettering ColorBar::lettering(Font& font, const Metrics& metrics) {
    const Style& style = metrics.style;
    Lettering lettering{.line = style.line(),
                        .tick_length = style.tick_length(),
                        .label_distance = metrics.label_distance,
                        .size = style.label_size(),
                        .digit_height = font.digit_height(style.label_size()),
                        .rise = metrics.rise(),
                        .ink = style.ink(),
                        .background = style.background(),
                        .glyph_numbers = {},
                        .glyphs = {}};
    for (std::size_t index = 0; index < label_characters.size(); ++index) {
        lettering.glyph_numbers.at(label_characters[index]) = static_cast<std::uint8_t>(index);
        Glyph& glyph = lettering.glyphs.at(index);
        glyph = font.glyph(drawn_characters[index], style.label_size());
        glyph.advance = std::round(glyph.advance);
    }
    return lettering;
}

void ColorBar::lay_out(MarkList& marks, const PanelLayout& layout) {
    const Metrics& metrics = layout.metrics;
    const Style& style = metrics.style;
    const Rect& bar = layout.place.color_bar;
    caption_.clear();
    job_ = {};
    if (bar.empty() || !layout.has_color_bar) {
        return;
    }
    const bool is_shared = layout.place.kept.color_bar == 0;
    job_ = {.scale = {},
            .bar = bar,
            .most_ticks = std::clamp(bar.height / style.pixels(40), 4, LabelColorBars::most_ticks),
            .label_room = layout.color_bar_labels,
            .left_edge = is_shared ? 0 : layout.cell.x,
            .line = style.line()};
    marks.outline(bar, style.line(), style.ink());
    if (layout.place.kept.color_bar_caption > 0) {
        caption_.upright_text(*layout.color_bar_caption,
                              bar.right() + metrics.label_distance + metrics.caption_baseline(),
                              bar.y + bar.height / 2.0,
                              {style.caption_size(), style.ink(), 0.5, double(bar.height)});
    }
}

}  // namespace lightwell::plot
