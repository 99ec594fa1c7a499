#include "plot/decor/cell_labeller.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/trace.hpp"
#include "kernel/for_each.hpp"
#include "plot/decor/utf8.hpp"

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

/// With room to spare, so that longer labels seldom cost an allocation.
template <class Item>
void upload_with_room(const core::Queue& queue, const std::vector<Item>& items,
                      core::WorkMemory& memory) {
    const std::size_t bytes = items.size() * sizeof(Item);
    memory.reserve(queue, static_cast<std::int64_t>(std::bit_ceil(bytes + 32768)));
    core::upload_table(queue, memory.data(), items.data(), static_cast<std::int64_t>(bytes));
}

}  // namespace

void CellLabeller::add_letters(std::string_view text, int size) {
    constexpr int most_letters = 100;
    // An integer looks the same as a text and as a class number.
    if (const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
        !digits.empty() && text.size() <= most_letters &&
        digits.find_first_not_of("0123456789") == std::string_view::npos) {
        for (const char sign : text) {
            const WriteCellLabels::Letter letter =
                letters_[sign == '-' ? WriteCellLabels::minus : sign - '0'];
            letters_.push_back(letter);
        }
        return;
    }
    const auto whole = [](double steps) { return std::floor(steps / Font::phases); };
    const auto take = [&] { return text.empty() ? U'\0' : std::max(take_character(text), U' '); };
    double pen = 0;
    char32_t character = take();
    for (int count = 1; character != 0; ++count) {
        const char32_t next = count < most_letters ? take() : U'\0';
        character = next == 0 && !text.empty() ? U'…' : character;
        const double from = std::round(pen * Font::phases);
        const Glyph& glyph =
            font_.glyph(character, size, static_cast<int>(from - whole(from) * Font::phases));
        pen += glyph.advance + (next != 0 ? font_.kerning(character, next, size) : 0);
        const double to = next != 0 ? whole(std::round(pen * Font::phases)) : std::round(pen);
        letters_.push_back({glyph, static_cast<int>(to - whole(from))});
        character = next;
    }
}

void CellLabeller::typeset(const core::Queue& queue, const std::vector<std::string>& texts,
                           std::int64_t first, std::int64_t past_last, int size) {
    letters_.clear();
    for (const char32_t sign : WriteCellLabels::signs) {
        const Glyph& glyph = font_.glyph(sign, size);
        letters_.push_back({glyph, static_cast<int>(std::lround(glyph.advance))});
    }
    starts_.assign(1, static_cast<int>(letters_.size()));
    for (std::int64_t index = first; index < past_last; ++index) {
        add_letters(texts[index], size);
        starts_.push_back(static_cast<int>(letters_.size()));
    }
    upload_with_room(queue, letters_, device_letters_);
    upload_with_room(queue, starts_, device_starts_);
}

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
    set_.update({labels.texts, first, past_last, size, font_.generation(), queue.context},
                [&] { typeset(queue, *labels.texts, first, past_last, size); });

    const int widest = static_cast<int>(std::min<double>(std::ceil(cell_width), clip.width));
    const int height = size + (size + 2) / 4;
    const std::uint8_t* atlas = font_.atlas(queue);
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
                        .letters = device_letters_.as<WriteCellLabels::Letter>(),
                        .starts = device_starts_.as<int>(),
                        .first_text = first,
                        .texts = past_last - first,
                        .atlas = atlas,
                        .widest = widest,
                        .height = height,
                        .margin = (size + 2) / 6,
                        .baseline = size,
                        .ink = style.ink(),
                        .backing = with_coverage(style.background(), 205)});
}

}  // namespace lightwell::plot
