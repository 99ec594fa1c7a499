#include "plot/decor/cell_labeller.hpp"

#include <algorithm>
#include <cmath>

#include "core/trace.hpp"
#include "kernel/for_each.hpp"
#include "plot/decor/cell_label_kernels.hpp"

namespace lightwell::plot {
namespace {

struct CellsInView {
    std::int64_t first;
    std::int64_t past_last;

    /// Those that may lie between two pixels.
    static CellsInView of(const CellRun& run, int begin, int end) {
        const auto index = [&](int pixel) { return (pixel - run.start) / run.pitch; };
        const auto within = [&](double cell) {
            return static_cast<std::int64_t>(std::clamp(cell, 0.0, static_cast<double>(run.count)));
        };
        return {within(std::floor(std::min(index(begin), index(end)))),
                within(std::ceil(std::max(index(begin), index(end))))};
    }
};

}  // namespace

void CellLabeller::write(const Surface& surface, const CellLabels& labels) {
    const core::TraceRange trace("write labels");
    const Style& style = surface.style;
    const double cell_width = std::abs(labels.across.size);
    const double cell_height = std::abs(labels.down.size);
    const int smallest = style.pixels(8);
    if (!(cell_height >= 2.5 * smallest && cell_width >= 1.5 * smallest)) {
        return;
    }
    const auto size = static_cast<int>(
        std::clamp<double>(std::min(cell_width, cell_height) / 4, smallest, style.label_size()));
    const Rect& clip = labels.clip;
    const auto columns = CellsInView::of(labels.across, clip.x, clip.right());
    const auto rows = CellsInView::of(labels.down, clip.y, clip.bottom());

    // Any class may be in view, but of texts in order only those of the rows that are.
    const std::int64_t texts = std::ssize(*labels.texts);
    const auto text_at = [&](std::int64_t row) {
        return std::min(row * labels.across.count, texts);
    };
    const std::int64_t first = labels.numbers.empty() ? text_at(rows.first) : 0;
    const std::int64_t past_last = labels.numbers.empty() ? text_at(rows.past_last) : texts;
    const core::Queue& queue = surface.queue;
    const Typeset typeset = typesetter_.set(queue, labels.texts, first, past_last, size);

    const int widest = static_cast<int>(std::min<double>(std::ceil(cell_width), clip.width));
    const int height = size + (size + 2) / 4;
    kernel::for_each(
        queue,
        {(columns.past_last - columns.first) * widest, (rows.past_last - rows.first) * height},
        WriteCellLabels{.canvas = surface.canvas,
                        .clip = clip,
                        .across = labels.across,
                        .down = labels.down,
                        .count = labels.count,
                        .first_column = columns.first,
                        .first_row = rows.first,
                        .numbers = labels.numbers,
                        .typeset = typeset,
                        .first_text = first,
                        .widest = widest,
                        .height = height,
                        .margin = (size + 2) / 6,
                        .baseline = size,
                        .ink = style.ink(),
                        .backing = with_coverage(style.background(), 205)});
}

}  // namespace lightwell::plot
