#include "plot/decor/color_bar.hpp"

#include <algorithm>
#include <cmath>

#include "kernel/for_each.hpp"

namespace lightwell::plot {
namespace {

constexpr double bar_distance = 14;
constexpr double bar_width = 16;

}  // namespace

int ColorBar::width(MarkList& marks, const Style& style) {
    const auto advance = [&](char32_t character) {
        const Glyph& glyph = marks.font().glyph(character, style.label_size());
        return static_cast<int>(std::lround(glyph.advance));
    };
    return style.pixels(bar_distance) + style.pixels(bar_width) + style.label_distance() +
           advance(U'−') + LabelColorBar::longest_label * advance(U'0');
}

void ColorBar::lay_out(MarkList& marks, const Style& style, const Rect& axes,
                       std::string_view label) {
    const Rect bar{axes.right() + style.pixels(bar_distance), axes.y, style.pixels(bar_width),
                   axes.height};
    marks.outline(bar, style.line(), style.ink());
    caption_.clear();
    caption_.upright_text(
        label, bar.right() + style.label_distance() + style.gap() + style.caption_size(),
        bar.y + bar.height / 2.0, {style.caption_size(), style.ink(), 0.5, double(bar.height)});
    labels_.has_caption = !label.empty();
    labels_.bar = bar;
    labels_.rules = {std::clamp(bar.height / style.pixels(40), 4, LabelColorBar::most_ticks),
                     LabelColorBar::longest_label};
    labels_.tick = {bar.right() + style.line(), 0, style.tick_length(), style.line()};
    labels_.label_x = bar.right() + style.label_distance();
    labels_.digit_height = marks.font().digit_height(style.label_size());
    labels_.note_right = axes.right() + width(marks, style);
    labels_.note_baseline = bar.y - style.pixels(10);
    labels_.ink = style.ink();
    for (std::size_t index = 0; index < label_characters.size(); ++index) {
        labels_.glyph_numbers.at(label_characters[index]) = static_cast<std::uint8_t>(index);
        Glyph& glyph = labels_.glyphs[index];
        glyph = marks.font().glyph(drawn_characters[index], style.label_size());
        glyph.advance = std::round(glyph.advance);
    }
}

void ColorBar::draw(const core::Queue& queue, const DeepCanvas& canvas, const ColorScale& scale) {
    constexpr std::int64_t count = std::int64_t{LabelColorBar::rows} * LabelColorBar::slots;
    label_marks_.reserve(queue, count * sizeof(Mark) + sizeof(int));
    labels_.scale = scale;
    labels_.marks = label_marks_.as<Mark>();
    labels_.widest_label = reinterpret_cast<int*>(labels_.marks + count);
    kernel::for_each(queue, {labels_.bar.width, labels_.bar.height},
                     PaintColorBar{canvas.part(labels_.bar), scale});
    kernel::for_each(queue, {LabelColorBar::slots, LabelColorBar::rows}, labels_);
    draw_marks(queue, canvas.bytes, labels_.marks, count, caption_.font().atlas(queue));
    caption_.draw(queue, canvas.bytes, labels_.widest_label);
}

}  // namespace lightwell::plot
