#include "plot/decor/font_typesetter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "plot/decor/utf8.hpp"

namespace lightwell::plot {
namespace {

/// With room to spare, so that longer labels seldom cost an allocation.
template <class Item>
void upload_with_room(const core::Queue& queue, const std::vector<Item>& items,
                      core::WorkMemory& memory) {
    const std::size_t bytes = items.size() * sizeof(Item);
    memory.reserve(queue, static_cast<std::int64_t>(std::bit_ceil(bytes + 32768)));
    core::upload_table(queue, memory.data(), items.data(), static_cast<std::int64_t>(bytes));
}

}  // namespace

void FontTypesetter::add_letter(const Glyph& glyph, double step) {
    letters_.push_back({glyph.offset, glyph.width, glyph.height, glyph.left, glyph.top,
                        static_cast<int>(std::lround(step))});
}

void FontTypesetter::add_letters(std::string_view text, int size) {
    constexpr int most_letters = 100;
    // An integer looks the same as a text and as a class number.
    if (const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
        !digits.empty() && text.size() <= most_letters &&
        digits.find_first_not_of("0123456789") == std::string_view::npos) {
        for (const char sign : text) {
            const Letter letter = letters_[sign == '-' ? Typeset::minus : sign - '0'];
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
        add_letter(glyph, to - whole(from));
        character = next;
    }
}

Typeset FontTypesetter::set(const core::Queue& queue, const LabelTexts& texts, std::int64_t first,
                            std::int64_t past_last, int size) {
    set_.update({texts, first, past_last, size, font_.generation(), queue.context}, [&] {
        letters_.clear();
        for (const char32_t sign : Typeset::signs) {
            const Glyph& glyph = font_.glyph(sign, size);
            add_letter(glyph, glyph.advance);
        }
        starts_.assign(1, static_cast<int>(letters_.size()));
        for (std::int64_t index = first; index < past_last; ++index) {
            add_letters((*texts)[index], size);
            starts_.push_back(static_cast<int>(letters_.size()));
        }
        upload_with_room(queue, letters_, device_letters_);
        upload_with_room(queue, starts_, device_starts_);
    });
    return {device_letters_.as<Letter>(), device_starts_.as<int>(), past_last - first,
            font_.atlas(queue)};
}

}  // namespace lightwell::plot
