#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <nanobind/nanobind.h>

#include <lightwell/core/channels.hpp>
#include <lightwell/core/dims.hpp>
#include <lightwell/core/dtype.hpp>
#include <lightwell/core/stream.hpp>

#include "options/names.hpp"
#include "options/table.hpp"

/// Turns Python's values into Lightwell's, with errors that name the argument.
namespace lightwell::python {

namespace nb = nanobind;

/// A value from Python, and the name that the user knows it by.
struct Argument {
    nb::handle value;
    const char* name;
};

[[noreturn]] void wrong_type(Argument argument, std::string_view wanted);

/// The position of the argument in `names`.
[[nodiscard]] std::size_t position_in(Argument argument, std::span<const std::string_view> names);

/// A sequence of exactly `count` items.
[[nodiscard]] nb::tuple items_of(Argument argument, std::size_t count, std::string_view wanted);

template <class Enum, std::size_t count>
[[nodiscard]] Enum choose(Argument argument,
                          const std::array<options::Name<Enum>, count>& choices) {
    std::array<std::string_view, count> names;
    for (std::size_t index = 0; index < count; ++index) {
        names[index] = choices[index].text;
    }
    return choices[position_in(argument, names)].value;
}

/// For an enumeration that only Python names.
template <class Enum, std::size_t count>
[[nodiscard]] Enum choose(Argument argument, const options::Name<Enum> (&choices)[count]) {
    return choose(argument, std::to_array(choices));
}

/// Each type that Python can give has a specialisation of this, or a table of names.
template <class T>
[[nodiscard]] T from_python(Argument argument);

template <options::Named Enum>
[[nodiscard]] Enum from_python(Argument argument) {
    return choose(argument, options::names<Enum>);
}

// clang-format off
template <> bool from_python(Argument argument);
template <> int from_python(Argument argument);
template <> std::int64_t from_python(Argument argument);
template <> double from_python(Argument argument);
template <> std::string from_python(Argument argument);
template <> Dims from_python(Argument argument);
/// A CUDA stream's handle, a tuple of an OpenCL queue's, or None for the CPU.
template <> Stream from_python(Argument argument);
/// A CUDA ordinal, or -1 for the CPU.
template <> Device from_python(Argument argument);
// clang-format on

template <class T>
[[nodiscard]] std::optional<T> unless_none(Argument argument) {
    return argument.value.is_none() ? std::nullopt : std::optional(from_python<T>(argument));
}

/// Keyword arguments. One that is absent or None leaves its target at the default.
class Options {
public:
    explicit Options(nb::handle dictionary) : values_(dictionary) {}

    template <class T>
    void read(const char* name, T& target) const {
        if (const nb::handle value = find(name)) {
            target = from_python<T>({value, name});
        }
    }

    template <class T>
    void read(const char* name, std::optional<T>& target) const {
        if (const nb::handle value = find(name)) {
            target = from_python<T>({value, name});
        }
    }

    /// Every option in the struct's table.
    template <class Struct>
    [[nodiscard]] Struct read_all() const {
        Struct all;
        options::for_each_option<Struct>([&](const char* name, auto member) {
            if constexpr (options::HasPictureOnly<Struct>) {
                if (std::string_view(name) == "copy" && asks_for_picture()) {
                    all.picture_only = true;
                    return;
                }
            }
            read(name, all.*member);
        });
        return all;
    }

private:
    /// Whether "copy" is "picture". Throws ValueError for any other text.
    [[nodiscard]] bool asks_for_picture() const;
    [[nodiscard]] nb::handle find(const char* name) const;

    nb::handle values_;
};

/// Bytes that are not UTF-8, as in a path, are escaped.
[[nodiscard]] nb::object to_python(std::string_view text);
[[nodiscard]] nb::object to_python(const Dims& dims);
[[nodiscard]] nb::object to_python(Stream stream);
[[nodiscard]] int ordinal_of(Device device);

}  // namespace lightwell::python
