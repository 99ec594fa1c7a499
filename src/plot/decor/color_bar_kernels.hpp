#pragma once

#include <array>

#include "plot/color/deep_colors.hpp"
#include "plot/color/level_table.hpp"
#include "plot/decor/mark.hpp"
#include "plot/decor/scale_ticks.hpp"

namespace lightwell::plot {

/// One colour bar of a frame.
struct ColorBarJob {
    ColorScale scale;
    Rect bar;
    int most_ticks = 0;
    int label_room = 0;  ///< Even ticks get labels that are no wider.
    int left_edge = 0;   ///< A long note may reach this far.
    int line = 0;        ///< The thickness of its border, its ticks and the marks of levels.

    /// The first row of a tick that is so far along the bar. At either end it is on the border.
    [[nodiscard]] LIGHTWELL_PORTABLE int row_of(double place) const {
        return bar.y - line + static_cast<int>(lround((1 - place) * (bar.height + line)));
    }
};

/// As many as go into one launch.
struct ColorBarJobs {
    static constexpr int most = 16;
    std::array<ColorBarJob, most> all;
};

/// The bars' colours, highest at the top. Each bar has `rows` of the grid.
struct PaintColorBars {
    ColorBarJobs jobs;
    DeepCanvas canvas;
    int rows;

    LIGHTWELL_PORTABLE void operator()(std::int64_t column, std::int64_t row) const {
        const ColorBarJob& job = jobs.all[static_cast<int>(row) / rows];
        const int down = static_cast<int>(row) % rows;
        if (down >= job.bar.height) {
            return;
        }
        const ColorScale& scale = job.scale;
        const std::int64_t x = job.bar.x + column;
        const int y = job.bar.y + down;
        const Extremes<double> limits = scale.limits();
        const std::int64_t halves = 2 * std::int64_t{job.bar.height};
        const std::int64_t centre = halves - 2 * std::int64_t{down} - 1;
        const auto index = static_cast<int>(centre * scale.count / halves);
        Pixel color =
            limits.empty() ? scale.nan_color : scale.color(limits.low < limits.high ? index : 0);
        Pixel marks = 0;
        if (scale.levels != nullptr && limits.low < limits.high) {
            add_levels(job, limits.low, y, color, marks);
        }
        if (canvas.is_deep() && !scale.is_stepped && limits.low < limits.high) {
            canvas.blend(
                x, y,
                DeepColors(scale).at(static_cast<float>(centre) / static_cast<float>(halves)));
        } else {
            canvas.bytes.blend(x, y, color);
        }
        if (marks != 0) {
            canvas.bytes.blend(x, y, marks);
        }
    }

private:
    /// Gives row `y` the colour of any band that it is in, and the marks of the levels on it.
    LIGHTWELL_PORTABLE static void add_levels(const ColorBarJob& job, double low, int y,
                                              Pixel& color, Pixel& marks) {
        const BarPlaces place_of(job.scale);
        for (const LevelTable* table = job.scale.levels; table != nullptr; table = table->next) {
            const auto row_of = [&](int level) {
                // A log scale has no place for some.
                const double value = table->levels[level].value;
                return job.row_of(value > low ? place_of(value) : 0);
            };
            const int band =
                first_not_passed(0, table->count, [&](int level) { return row_of(level) > y; });
            color = table->has_bands ? table->levels[band].color : color;
            if (band < table->count && y < row_of(band) + job.line) {
                marks = over(marks, table->mark);
            }
        }
    }
};

/// How the labels of a frame's colour bars are set.
struct Lettering {
    int line;
    int tick_length;
    int label_distance;
    int size;
    int digit_height;
    int rise;  ///< Of the note's baseline.
    Pixel ink;
    Pixel background;
    std::array<std::uint8_t, 128> glyph_numbers;        ///< By a label's character.
    std::array<Glyph, label_characters.size()> glyphs;  ///< Their advances are whole.

    [[nodiscard]] LIGHTWELL_PORTABLE int width(const Label& label) const {
        int total = 0;
        for (int at = 0; at < label.length; ++at) {
            total += static_cast<int>(glyph_of(label.text[at]).advance);
        }
        return total;
    }

    /// Sets `slots` marks, of which those past the label's end are empty.
    LIGHTWELL_PORTABLE void set(const Label& label, int pen, int baseline, Mark* marks,
                                int slots) const {
        for (int slot = 0; slot < slots; ++slot) {
            if (slot >= label.length) {
                marks[slot] = {};
                continue;
            }
            const Glyph& glyph = glyph_of(label.text[slot]);
            const auto advance = static_cast<int>(glyph.advance);
            const Rect whole{pen + glyph.left, baseline - glyph.top, glyph.width, glyph.height};
            // Kept within its advance, so that no two marks share a pixel.
            const Rect kept = whole.intersection({pen, whole.y, advance, whole.height});
            marks[slot] = {kept, ink, glyph.offset + kept.x - whole.x, 1, glyph.width};
            pen += advance;
        }
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE const Glyph& glyph_of(char character) const {
        return glyphs[glyph_numbers[static_cast<std::uint8_t>(character)]];
    }
};

/// Lays out the bars' ticks and labels from the ranges on the device, so that the host need not
/// wait to learn them. Its grid is (column, bar): a column for each tick, one for the note, and one
/// that measures the labels. Those jobs lie a warp apart, as one warp would do them in turn.
struct LabelColorBars {
    static constexpr int most_ticks = 11;
    static constexpr int note_column = 32;
    static constexpr int measuring_column = 64;
    static constexpr int columns = measuring_column + 1;
    static constexpr int marks_of_a_tick = 16;  ///< Its line, and its label's characters.
    static constexpr int marks_of_a_bar = most_ticks * marks_of_a_tick + Label::capacity;

    ColorBarJobs jobs;
    Lettering lettering;
    Mark* marks;
    Mark* backings;      ///< One a bar. It hides what a long note is drawn over.
    int* widest_labels;  ///< One a bar. The caption goes just beyond it.

    LIGHTWELL_PORTABLE void operator()(std::int64_t column, std::int64_t bar) const {
        if (column >= most_ticks && column != note_column && column != measuring_column) {
            return;
        }
        const ColorBarJob& job = jobs.all[bar];
        const ScaleTicks ticks = ticks_of(job);
        Mark* own = marks + bar * marks_of_a_bar;
        if (column < most_ticks) {
            set_tick(job, ticks, static_cast<int>(column), own + column * marks_of_a_tick);
        } else if (column == note_column) {
            set_note(job, ticks.note(), own + std::int64_t{most_ticks} * marks_of_a_tick,
                     backings[bar]);
        } else {
            widest_labels[bar] = widest(ticks);
        }
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE int widest(const ScaleTicks& ticks) const {
        // Even labels have the same decimals, so the widest is at an end.
        const int step = ticks.is_even() && ticks.count() > 1 ? ticks.count() - 1 : 1;
        int most = 0;
        for (int index = 0; index < ticks.count(); index += step) {
            most = std::max(most, lettering.width(ticks.label(index)));
        }
        return most;
    }

    /// Digits move from the labels to the note until the labels fit.
    [[nodiscard]] LIGHTWELL_PORTABLE ScaleTicks ticks_of(const ColorBarJob& job) const {
        if (job.scale.limits().empty()) {
            return {};
        }
        for (int longest = 6;; --longest) {
            const ScaleTicks ticks = ScaleTicks::of(job.scale, {job.most_ticks, longest});
            if (longest == 3 || !ticks.is_even() || widest(ticks) <= job.label_room) {
                return ticks;
            }
        }
    }

    LIGHTWELL_PORTABLE void set_tick(const ColorBarJob& job, const ScaleTicks& ticks, int index,
                                     Mark* own) const {
        // On a short bar a tick gives way to the one below it.
        bool is_shown = false;
        int y = 0;
        const BarPlaces place_of(job.scale);
        for (int each = 0; each <= index && index < ticks.count(); ++each) {
            const int its_y = job.row_of(place_of(ticks.value(each)));
            is_shown = each == 0 || y - its_y >= lettering.size;
            y = is_shown ? its_y : y;
        }
        const Rect line{job.bar.right() + lettering.line, y, lettering.tick_length, lettering.line};
        own[0] = is_shown ? Mark{line, lettering.ink} : Mark{};
        lettering.set(
            is_shown ? ticks.label(index) : Label{}, job.bar.right() + lettering.label_distance,
            y + (lettering.line + lettering.digit_height + 1) / 2, own + 1, marks_of_a_tick - 1);
    }

    LIGHTWELL_PORTABLE void set_note(const ColorBarJob& job, const Label& note, Mark* own,
                                     Mark& backing) const {
        const int right = job.bar.right() + lettering.label_distance + job.label_room;
        const int left =
            std::max(std::min(right - lettering.width(note), job.bar.x), job.left_edge);
        const int baseline = job.bar.y - lettering.rise;
        lettering.set(note, left, baseline, own, Label::capacity);
        const int from = std::max(left - lettering.size / 2, job.left_edge);
        const int top = baseline - lettering.size - lettering.line;
        const Rect under{from, top, job.bar.x - from, job.bar.y - lettering.rise / 2 - top};
        backing = left < job.bar.x ? Mark{under, lettering.background} : Mark{};
    }
};

/// Widens a range by others, on a grid of their number.
struct PoolRanges {
    static constexpr int most = 64;

    std::array<const SharedRange*, most> ranges;
    SharedRange* pool;

    LIGHTWELL_PORTABLE void operator()(std::int64_t index, std::int64_t /*row*/) const {
        pool->include(ranges[index]->get());
    }
};

// Before CUDA 12.1, a kernel's parameters have 4 KiB.
static_assert(sizeof(LabelColorBars) < 4000);

}  // namespace lightwell::plot
