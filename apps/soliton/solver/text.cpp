#include "solver/text.hpp"

#include <cctype>
#include <charconv>
#include <cmath>

namespace lightwell::soliton {
namespace {

std::string_view trimmed(std::string_view text) {
    while (text.starts_with(' ')) {
        text.remove_prefix(1);
    }
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string plain(std::string_view word) {
    std::string letters;
    for (const char letter : trimmed(word)) {
        const auto lower = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
        letters += letter == '_' ? '-' : lower;
        if (constexpr std::string_view accented = "é"; letters.ends_with(accented)) {
            letters.replace(letters.size() - accented.size(), accented.size(), 1, 'e');
        }
    }
    return letters;
}

}  // namespace

std::string quote(std::string_view text) {
    constexpr std::size_t longest = 200;
    return fmt::format("'{}{}'", text.substr(0, longest), text.size() > longest ? "..." : "");
}

double parse_number(std::string_view what, std::string_view text) {
    std::string_view digits = trimmed(text);
    if (digits.starts_with('+') && !digits.starts_with("+-")) {
        digits.remove_prefix(1);
    }
    double value = 0;
    const char* end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, value);
    if (error != std::errc() || stop != end || !std::isfinite(value)) {
        refuse("{} must be a finite number, not {}", what, quote(text));
    }
    return value;
}

bool spells(std::string_view word, std::string_view name) {
    return plain(word) == plain(name);
}

}  // namespace lightwell::soliton
