#pragma once

#include <array>

#include "plot/color/deep_colors.hpp"
#include "plot/decor/mark.hpp"
#include "plot/decor/scale_ticks.hpp"

namespace lightwell::plot {

/// The bar's colours, highest at the top.
struct PaintColorBar {
    DeepCanvas canvas;
    ColorScale scale;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const Extremes<double> limits = scale.limits();
        const std::int64_t halves = 2 * std::int64_t{canvas.bytes.height};
        const std::int64_t centre = halves - 2 * y - 1;
        if (canvas.is_deep() && !scale.is_of_classes && limits.low < limits.high) {
            canvas.blend(
                x, y,
                DeepColors(scale).at(static_cast<float>(centre) / static_cast<float>(halves)));
            return;
        }
        const auto index = static_cast<int>(centre * scale.count / halves);
        canvas.bytes.blend(
            x, y,
            limits.empty() ? scale.nan_color : scale.color(limits.low < limits.high ? index : 0));
    }
};

/// Lays out the bar's ticks and labels from the range on the device, so that the host need not
/// wait to learn it. Its grid is (slot, row): a row for each tick, then one for the note; in a row,
/// a slot for each character, then one for the tick itself.
struct LabelColorBar {
    static constexpr int most_ticks = 11;
    static constexpr int longest_label = 6;
    static constexpr int rows = most_ticks + 1;
    static constexpr int slots = Label::capacity + 1;

    ColorScale scale;
    Mark* marks;
    int* widest_label;  ///< The caption goes just beyond it.
    Rect bar;
    TickRules rules;
    Rect tick;  ///< But for its y.
    int label_x;
    int digit_height;
    bool has_caption;
    int note_right;
    int note_baseline;
    Pixel ink;
    std::array<std::uint8_t, 128> glyph_numbers;        ///< By a label's character.
    std::array<Glyph, label_characters.size()> glyphs;  ///< Their advances are whole.

    LIGHTWELL_PORTABLE void operator()(std::int64_t slot, std::int64_t row) const {
        marks[row * slots + slot] = mark(static_cast<int>(slot), static_cast<int>(row));
        if (has_caption && row == most_ticks && slot == Label::capacity) {
            *widest_label = widest();
        }
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE int widest() const {
        const ScaleTicks ticks =
            scale.limits().empty() ? ScaleTicks() : ScaleTicks::of(scale, rules);
        int most = 0;
        for (int index = 0; index < ticks.count(); ++index) {
            const Label label = ticks.label(index);
            most = std::max(most, width(label, label.length));
        }
        return most;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Mark mark(int slot, int row) const {
        if (scale.limits().empty()) {
            return {};
        }
        const ScaleTicks ticks = ScaleTicks::of(scale, rules);
        if (row == most_ticks) {
            const Label note = ticks.note();
            const int left = note_right - width(note, note.length);
            return letter(note, slot, left < bar.x ? left : bar.x, note_baseline);
        }
        if (row >= ticks.count()) {
            return {};
        }
        const double within = 1 - place_in(scale, ticks.value(row));
        const int y =
            bar.y - tick.height + static_cast<int>(lround(within * (bar.height + tick.height)));
        if (slot == Label::capacity) {
            return {{tick.x, y, tick.width, tick.height}, ink};
        }
        return letter(ticks.label(row), slot, label_x, y + (tick.height + digit_height + 1) / 2);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE const Glyph& glyph_of(char character) const {
        return glyphs[glyph_numbers[static_cast<std::uint8_t>(character)]];
    }

    [[nodiscard]] LIGHTWELL_PORTABLE int width(const Label& label, int letters) const {
        int total = 0;
        for (int at = 0; at < letters; ++at) {
            total += static_cast<int>(glyph_of(label.text[at]).advance);
        }
        return total;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Mark letter(const Label& label, int slot, int x,
                                                 int baseline) const {
        if (slot >= label.length) {
            return {};
        }
        const Glyph& glyph = glyph_of(label.text[slot]);
        const int pen = x + width(label, slot);
        const Rect whole{pen + glyph.left, baseline - glyph.top, glyph.width, glyph.height};
        // Kept within its advance, so that no two marks share a pixel.
        const Rect kept =
            whole.intersection({pen, whole.y, static_cast<int>(glyph.advance), whole.height});
        return {kept, ink, glyph.offset + kept.x - whole.x, 1, glyph.width};
    }
};

}  // namespace lightwell::plot
