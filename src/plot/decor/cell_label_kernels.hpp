#pragma once

#include "plot/xy/cell_labels.hpp"

namespace lightwell::plot {

/// Writes labels in the top left corners of cells, each on a box. A pixel looks up its own label,
/// so the host need not know the class numbers. Its grid is the boxes at their widest, side by
/// side.
struct WriteCellLabels {
    Canvas canvas;
    Rect clip;
    CellRun across;
    CellRun down;
    std::int64_t count;
    /// The first column and row that are in view.
    std::int64_t first_column;
    std::int64_t first_row;
    Raster numbers;

    Typeset typeset;
    std::int64_t first_text;

    int widest;
    int height;
    int margin;
    int baseline;
    Pixel ink;
    Pixel backing;

    LIGHTWELL_PORTABLE void operator()(std::int64_t grid_x, std::int64_t grid_y) const {
        const std::int64_t column = first_column + static_cast<int>(grid_x) / widest;
        const std::int64_t row = first_row + static_cast<int>(grid_y) / height;
        const int x = static_cast<int>(grid_x) % widest;
        const int y = static_cast<int>(grid_y) % height;
        const Stretch wide = in_view(across, column, clip.x, clip.right());
        const Stretch high = in_view(down, row, clip.y, clip.bottom());
        const std::int64_t cell = row * across.count + column;
        if (cell >= count || x >= wide.length || high.length < height) {
            return;
        }
        const Word word = word_of(cell);
        const Fit fit = fitted(word, (wide.length < widest ? wide.length : widest) - 2 * margin);
        if (fit.letters == 0 || x >= fit.width + 2 * margin) {
            return;
        }
        unsigned coverage = 0;
        for (int at = 0, pen = margin; at < fit.letters + (fit.is_cut ? 1 : 0); ++at) {
            const Letter& letter =
                at < fit.letters ? letter_of(word, at) : typeset.letters[Typeset::ellipsis];
            const unsigned own = typeset.coverage(letter, x - pen, y - baseline);
            coverage = own > coverage ? own : coverage;
            pen += letter.step;
        }
        canvas.blend(wide.begin + x, high.begin + y, backing);
        canvas.blend(wide.begin + x, high.begin + y, with_coverage(ink, coverage));
    }

private:
    struct Stretch {
        int begin;
        int length;
    };

    /// A text, or with no `start` a number.
    struct Word {
        const Letter* start;
        int length;
        ClassNumber number;
    };

    /// How much of a word is written.
    struct Fit {
        int letters = 0;
        int width = 0;
        bool is_cut = false;
    };

    LIGHTWELL_PORTABLE static Stretch in_view(const CellRun& run, std::int64_t index, int begin,
                                              int end) {
        const auto pixel = [&](double edge) {
            return static_cast<int>(fmin(fmax(floor(edge + 0.5), double(begin)), double(end)));
        };
        const double start = run.start + static_cast<double>(index) * run.pitch;
        const int one = pixel(start);
        const int other = pixel(start + run.size);
        return one < other ? Stretch{one, other - one} : Stretch{other, one - other};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Word word_of(std::int64_t cell) const {
        const ClassNumber number =
            numbers.columns > 0 ? ClassNumber::at(numbers.at(0, cell), numbers.dtype)
                                : ClassNumber{static_cast<std::uint64_t>(cell - first_text), false};
        if (number.is_index_of(typeset.texts)) {
            const int* ends = typeset.starts + number.magnitude;
            return {typeset.letters + ends[0], ends[1] - ends[0], number};
        }
        int length = number.is_negative ? 2 : 1;
        for (std::uint64_t rest = number.magnitude; rest >= 10; rest /= 10) {
            ++length;
        }
        return {nullptr, length, number};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE const Letter& letter_of(const Word& word, int at) const {
        if (word.start != nullptr) {
            return word.start[at];
        }
        std::uint64_t rest = word.number.magnitude;
        for (int place = word.length - 1; place > at; --place) {
            rest /= 10;
        }
        return typeset.letters[word.number.is_negative && at == 0 ? Typeset::minus
                                                                  : static_cast<int>(rest % 10)];
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Fit fitted(const Word& word, int room) const {
        const int dots = typeset.letters[Typeset::ellipsis].step;
        Fit cut;
        int width = 0;
        for (int at = 0; at < word.length && width <= room; ++at) {
            width += letter_of(word, at).step;
            cut = width + dots <= room ? Fit{at + 1, width + dots, true} : cut;
        }
        return width <= room ? Fit{word.length, width} : cut;
    }
};

}  // namespace lightwell::plot
