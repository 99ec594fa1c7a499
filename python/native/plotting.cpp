// The values that the options of plots take.

#include "plotting.hpp"

#include <algorithm>

namespace lightwell::python {

template <>
std::vector<Color> from_python(Argument argument) {
    const auto table = nb::cast<nb::bytes>(argument.value);
    std::vector<Color> colors(table.size() / sizeof(Color));
    std::copy_n(table.c_str(), colors.size() * sizeof(Color),
                reinterpret_cast<char*>(colors.data()));
    return colors;
}

template <>
Color from_python(Argument argument) {
    return from_python<std::vector<Color>>(argument).at(0);
}

template <>
Colormap from_python(Argument argument) {
    if (nb::isinstance<nb::tuple>(argument.value)) {
        const auto color = [&](int index) {
            return unless_none<Color>({argument.value[index], argument.name});
        };
        return Colormap(from_python<std::vector<Color>>({argument.value[0], argument.name}))
            .with_extremes({color(1), color(2), color(3)});
    }
    return nb::isinstance<nb::bytes>(argument.value)
               ? Colormap(from_python<std::vector<Color>>(argument))
               : Colormap(from_python<std::string>(argument));
}

template <>
std::vector<std::string> from_python(Argument argument) {
    if (!nb::isinstance<nb::list>(argument.value) && !nb::isinstance<nb::tuple>(argument.value)) {
        std::string text = from_python<std::string>(argument);
        return text.empty() ? std::vector<std::string>() : std::vector{std::move(text)};
    }
    std::vector<std::string> texts;
    for (const nb::handle text : argument.value) {
        texts.push_back(from_python<std::string>({text, argument.name}));
    }
    return texts;
}

template <>
std::vector<double> from_python(Argument argument) {
    std::vector<double> numbers;
    for (const nb::handle number : argument.value) {
        numbers.push_back(from_python<double>({number, argument.name}));
    }
    return numbers;
}

template <>
ImageExtent from_python(Argument argument) {
    const nb::tuple edges = items_of(argument, 4, "(left, right, bottom, top)");
    const auto edge = [&](int index) { return from_python<double>({edges[index], argument.name}); };
    return {edge(0), edge(1), edge(2), edge(3)};
}

template <>
Interval from_python(Argument argument) {
    const nb::tuple ends = items_of(argument, 2, "a pair of numbers");
    return {from_python<double>({ends[0], argument.name}),
            from_python<double>({ends[1], argument.name})};
}

template <>
Size from_python(Argument argument) {
    const nb::tuple sides = items_of(argument, 2, "(width, height) in pixels");
    return {from_python<int>({sides[0], "a width in pixels"}),
            from_python<int>({sides[1], "a height in pixels"})};
}

}  // namespace lightwell::python
