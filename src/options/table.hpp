#pragma once

#include <cstddef>
#include <string_view>
#include <tuple>
#include <utility>

namespace lightwell::options {

template <class Options, class Value>
struct Option {
    const char* name;
    Value Options::*member;
};

template <class Options, class Value>
Option(const char*, Value Options::*) -> Option<Options, Value>;

/// A tuple with an `Option` for every member of the struct.
template <class Options>
inline constexpr auto table = nullptr;

template <std::size_t>
struct AnyMember {
    template <class Value>
    operator Value() const;
};

template <class Options, std::size_t... index>
constexpr bool takes_members(std::index_sequence<index...> /*count*/) {
    return requires {
        Options{AnyMember<index>{}...};
    };
}

/// A layer's option "copy" stands for this member too, which it sets when it is "picture".
template <class Options>
concept HasPictureOnly = requires(Options options) {
    options.picture_only;
};

/// Calls `visit(name, member)` for each option, with a pointer to its member.
template <class Options, class Visit>
void for_each_option(const Visit& visit) {
    constexpr std::size_t count =
        std::tuple_size_v<decltype(table<Options>)> + (HasPictureOnly<Options> ? 1 : 0);
    static_assert(takes_members<Options>(std::make_index_sequence<count>()) &&
                      !takes_members<Options>(std::make_index_sequence<count + 1>()),
                  "the table must list every member of the struct");
    std::apply([&](const auto&... each) { (visit(each.name, each.member), ...); }, table<Options>);
}

template <class Options>
[[nodiscard]] bool has_option(std::string_view name) {
    bool is_found = false;
    for_each_option<Options>(
        [&](const char* known, auto /*member*/) { is_found |= name == known; });
    return is_found;
}

}  // namespace lightwell::options
