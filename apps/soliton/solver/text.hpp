#pragma once

#include <string>
#include <string_view>

#include <fmt/core.h>

#include <lightwell/core/error.hpp>

namespace lightwell::soliton {

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
    throw Error(ErrorKind::invalid_argument, fmt::vformat(format, fmt::make_format_args(args...)));
}

/// A user's text in single quotes, cut short if it is long.
[[nodiscard]] std::string quote(std::string_view text);

/// A finite number, in full. `what` names it in the error.
[[nodiscard]] double parse_number(std::string_view what, std::string_view text);

/// Whether a user's word is this name, in any case, and with `_` for `-` or `é` for `e`.
[[nodiscard]] bool spells(std::string_view word, std::string_view name);

template <class Item>
[[nodiscard]] std::string_view name_of(const Item& item) {
    if constexpr (requires { item.name; }) {
        return item.name;
    } else {
        return item;
    }
}

template <class Items>
[[nodiscard]] std::string names_of(const Items& items) {
    std::string names;
    for (const auto& item : items) {
        names += (names.empty() ? "" : ", ") + std::string(name_of(item));
    }
    return names;
}

/// Where a word is among the items' names. The error lists them.
template <class Items>
[[nodiscard]] std::size_t index_of(std::string_view what, std::string_view word,
                                   const Items& items) {
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (spells(word, name_of(items[index]))) {
            return index;
        }
    }
    refuse("there is no {} {}; choose from {}", what, quote(word), names_of(items));
}

}  // namespace lightwell::soliton
