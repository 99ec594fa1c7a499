#pragma once

#include <string_view>

namespace lightwell::plot {

/// Takes the first character off non-empty UTF-8 text. A byte that starts none gives U+FFFD.
[[nodiscard]] inline char32_t take_character(std::string_view& text) {
    constexpr char32_t replacement = 0xFFFD;
    const auto lead = static_cast<unsigned char>(text.front());
    text.remove_prefix(1);
    if (lead < 0x80) {
        return lead;
    }
    if (lead < 0xC2 || lead > 0xF4) {
        return replacement;
    }
    const std::size_t followers = lead < 0xE0 ? 1 : (lead < 0xF0 ? 2 : 3);
    char32_t character = lead & (0x3FU >> followers);
    for (std::size_t at = 0; at < followers; ++at) {
        if (at >= text.size() || (static_cast<unsigned char>(text[at]) & 0xC0U) != 0x80U) {
            return replacement;
        }
        character = character << 6 | (static_cast<unsigned char>(text[at]) & 0x3FU);
    }
    text.remove_prefix(followers);
    return character;
}

}  // namespace lightwell::plot
