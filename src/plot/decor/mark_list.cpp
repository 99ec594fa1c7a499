#include "plot/decor/mark_list.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "plot/decor/utf8.hpp"

namespace lightwell::plot {
namespace {

constexpr int most_lines = 100;

int line_height(int size) {
    return size + (size + 1) / 3;
}

int padding(int size) {
    return (size + 1) / 3;
}

template <class Visit>
void for_each_line(std::string_view text, Visit visit) {
    for (int line = 0; !text.empty() && line < most_lines; ++line) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        visit(text.substr(0, end), line);
        text.remove_prefix(std::min(end + 1, text.size()));
    }
}

}  // namespace

void MarkList::clear() {
    for (std::vector<Mark>& pass : passes_) {
        pass.clear();
    }
    clip_.reset();
    marks_are_in_.forget();
}

std::size_t MarkList::size() const {
    std::size_t count = 0;
    for (const std::vector<Mark>& pass : passes_) {
        count += pass.size();
    }
    return count;
}

void MarkList::add(Mark mark) {
    if (clip_) {
        const Rect kept = mark.rect.intersection(*clip_);
        mark.offset += (kept.x - mark.rect.x) * mark.step_x + (kept.y - mark.rect.y) * mark.step_y;
        mark.rect = kept;
    }
    if (mark.rect.empty()) {
        return;
    }
    const auto overlaps = [&](const Mark& other) {
        return !mark.rect.intersection(other.rect).empty();
    };
    // Marks of one colour blend alike in any order, so one of them need only find a free pass.
    const auto must_precede = [&](const Mark& other) {
        return other.color != mark.color && overlaps(other);
    };
    std::size_t pass = passes_.size();
    while (pass > 0 &&
           std::none_of(passes_[pass - 1].begin(), passes_[pass - 1].end(), must_precede)) {
        --pass;
    }
    while (pass < passes_.size() &&
           std::any_of(passes_[pass].begin(), passes_[pass].end(), overlaps)) {
        ++pass;
    }
    if (pass == passes_.size()) {
        passes_.emplace_back();
    }
    passes_[pass].push_back(mark);
    marks_are_in_.forget();
}

void MarkList::rectangle(const Rect& rect, Pixel color) {
    add({rect, color});
}

void MarkList::outline(const Rect& inner, int thickness, Pixel color) {
    const int width = inner.width + 2 * thickness;
    rectangle({inner.x - thickness, inner.y - thickness, width, thickness}, color);
    rectangle({inner.x - thickness, inner.bottom(), width, thickness}, color);
    rectangle({inner.x - thickness, inner.y, thickness, inner.height}, color);
    rectangle({inner.right(), inner.y, thickness, inner.height}, color);
}

double MarkList::set_letters(std::string_view text, int size, double max_width) {
    constexpr char32_t ellipsis = U'…';
    constexpr std::size_t most_letters = 1000;
    letters_.clear();
    double pen = 0;
    while (!text.empty() && pen <= max_width && letters_.size() < most_letters) {
        const char32_t character = std::max(take_character(text), U' ');
        pen += letters_.empty() ? 0 : font_.kerning(letters_.back().character, character, size);
        letters_.push_back({character, pen});
        pen += font_.glyph(character, size).advance;
    }
    if (text.empty() && pen <= max_width) {
        return pen;
    }
    const double ellipsis_width = font_.glyph(ellipsis, size).advance;
    for (; !letters_.empty() && pen + ellipsis_width > max_width; letters_.pop_back()) {
        pen = letters_.back().x;
    }
    letters_.push_back({ellipsis, pen});
    return pen + ellipsis_width;
}

double MarkList::text_width(std::string_view text, int size) {
    return set_letters(text, size, TextStyle{}.max_width);
}

template <class Place>
void MarkList::place_letters(std::string_view text, double position, const TextStyle& style,
                             Place place) {
    const double start =
        std::round(position - style.align * set_letters(text, style.size, style.max_width));
    for (const Letter& letter : letters_) {
        const double steps = std::round((start + letter.x) * Font::phases);
        const double pixel = std::floor(steps / Font::phases);
        const auto phase = static_cast<int>(steps - pixel * Font::phases);
        place(font_.glyph(letter.character, style.size, phase), static_cast<int>(pixel));
    }
}

void MarkList::text(std::string_view text, double x, int y, const TextStyle& style) {
    place_letters(text, x, style, [&](const Glyph& glyph, int pen) {
        const Rect rect{pen + glyph.left, y - glyph.top, glyph.width, glyph.height};
        add({rect, style.color, glyph.offset, 1, glyph.width});
    });
}

void MarkList::upright_text(std::string_view text, int x, double y, const TextStyle& style) {
    place_letters(text, -y, style, [&](const Glyph& glyph, int pen) {
        const Rect rect{x - glyph.top, -(pen + glyph.left + glyph.width), glyph.height,
                        glyph.width};
        add({rect, style.color, glyph.offset + glyph.width - 1, glyph.width, -1});
    });
}

Size MarkList::paragraph_size(std::string_view text, int size) {
    Size box;
    for_each_line(text, [&](std::string_view line, int index) {
        const auto width = static_cast<int>(std::ceil(text_width(line, size)));
        box = {std::max(box.width, width + 2 * padding(size)),
               (index + 1) * line_height(size) + padding(size)};
    });
    return box;
}

Rect MarkList::paragraph(std::string_view text, double x, int y, const TextStyle& style,
                         Pixel backing) {
    const auto [width, height] = paragraph_size(text, style.size);
    const Rect box{static_cast<int>(std::lround(x - style.align * width)), y, width, height};
    if (backing != 0) {
        rectangle(box, backing);
    }
    const int pad = padding(style.size);
    for_each_line(text, [&](std::string_view line, int index) {
        this->text(line, box.x + pad + style.align * (width - 2 * pad),
                   y + pad / 2 + style.size + index * line_height(style.size), style);
    });
    return box;
}

void MarkList::draw(const core::Queue& queue, const Canvas& canvas) {
    alone_.clear();
    add_to(alone_, queue);
    alone_.draw(queue, canvas, font_);
}

void MarkList::add_to(MarkBatch& batch, const core::Queue& queue, const int* shift_x) {
    if (passes_.empty() || passes_.front().empty()) {
        return;
    }
    marks_are_in_.update(queue.context, [&] {
        in_order_.clear();
        for (const std::vector<Mark>& pass : passes_) {
            in_order_.insert(in_order_.end(), pass.begin(), pass.end());
        }
        const std::size_t room = std::max<std::size_t>(std::bit_ceil(in_order_.size()), 1024);
        device_marks_.reserve(queue, static_cast<std::int64_t>(room * sizeof(Mark)));
        core::upload_table(queue, device_marks_.data(), in_order_.data(),
                           static_cast<std::int64_t>(in_order_.size() * sizeof(Mark)));
    });
    const Mark* marks = device_marks_.as<Mark>();
    for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
        batch.add(pass, {marks, static_cast<int>(passes_[pass].size()), shift_x});
        marks += passes_[pass].size();
    }
}

}  // namespace lightwell::plot
