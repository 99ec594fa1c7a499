// Each layer has `add(axes, arrays, options)` and `update(arrays)`.

#include <algorithm>

#include "plotting.hpp"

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
    return nb::isinstance<nb::bytes>(argument.value)
               ? Colormap(from_python<std::vector<Color>>(argument))
               : Colormap(from_python<std::string>(argument));
}

template <>
std::vector<std::string> from_python(Argument argument) {
    if (!nb::isinstance<nb::list>(argument.value) && !nb::isinstance<nb::tuple>(argument.value)) {
        return {from_python<std::string>(argument)};
    }
    std::vector<std::string> texts;
    for (const nb::handle text : argument.value) {
        texts.push_back(from_python<std::string>({text, argument.name}));
    }
    return texts;
}

template <>
ImageExtent from_python(Argument argument) {
    const nb::tuple edges = items_of(argument, 4, "(left, right, bottom, top)");
    const auto edge = [&](int index) { return from_python<double>({edges[index], argument.name}); };
    return {edge(0), edge(1), edge(2), edge(3)};
}

template <>
Reduction from_python(Argument argument) {
    using enum Reduction;
    return choose<Reduction>(argument,
                             {{"mean", mean}, {"min", min}, {"max", max}, {"nearest", nearest}});
}

template <>
Norm from_python(Argument argument) {
    using enum Norm;
    return choose<Norm>(argument, {{"linear", linear},
                                   {"log", log},
                                   {"symmetric", symmetric},
                                   {"symlog", symlog},
                                   {"equalize", equalize}});
}

template <>
Interpolation from_python(Argument argument) {
    using enum Interpolation;
    return choose<Interpolation>(argument, {{"nearest", nearest}, {"bilinear", bilinear}});
}

template <>
Origin from_python(Argument argument) {
    return choose<Origin>(argument, {{"upper", Origin::upper}, {"lower", Origin::lower}});
}

template <>
ImageKind from_python(Argument argument) {
    using enum ImageKind;
    return choose<ImageKind>(argument,
                             {{"auto", automatic}, {"direction", direction}, {"complex", complex}});
}

template <>
ScatterMode from_python(Argument argument) {
    using enum ScatterMode;
    return choose<ScatterMode>(argument, {{"markers", markers}, {"density", density}});
}

namespace {

/// A layer's arrays, of which all but the first may be left out.
using Arrays = std::array<std::optional<ArrayView>, 5>;

/// A complex array that comes alone may stand for two, through its last axis.
Arrays arrays_of(const nb::tuple& given, bool takes_pairs) {
    Arrays arrays;
    const bool is_alone = given.size() == 1 || given[1].is_none();
    for (std::size_t index = 0; index < given.size(); ++index) {
        if (!given[index].is_none()) {
            const auto& memory = nb::cast<const Memory&>(given[index]);
            arrays.at(index) =
                index == 0 && is_alone && takes_pairs ? ArrayView(memory.view) : memory.source();
        }
    }
    return arrays;
}

template <class LayerOptions>
void read_range(const Options& given, LayerOptions& options) {
    given.read("cmap", options.colormap);
    given.read("vmin", options.vmin);
    given.read("vmax", options.vmax);
}

template <class LayerOptions>
void read_look(const Options& given, LayerOptions& options) {
    given.read("color", options.color);
    given.read("alpha", options.opacity);
    given.read("label", options.label);
}

void read(const Options& given, ImageOptions& options) {
    read_range(given, options);
    given.read("percentiles", options.percentiles);
    given.read("norm", options.norm);
    given.read("linear_width", options.linear_width);
    given.read("nan_color", options.nan_color);
    given.read("reduce", options.reduction);
    given.read("interpolation", options.interpolation);
    given.read("extent", options.extent);
    given.read("origin", options.origin);
    given.read("kind", options.kind);
    given.read("channel_order", options.channel_order);
    given.read("channel_axis", options.channel_axis);
}

void read(const Options& given, ScatterOptions& options) {
    read_range(given, options);
    read_look(given, options);
    given.read("mode", options.mode);
    given.read("size", options.size);
    given.read("norm", options.norm);
    given.read("linear_width", options.linear_width);
}

void read(const Options& given, LineOptions& options) {
    given.read("width", options.width);
    given.read("color", options.colors);
    given.read("alpha", options.opacity);
    given.read("label", options.labels);
}

void read(const Options& given, HistogramOptions& options) {
    read_look(given, options);
    given.read("bins", options.bins);
    given.read("range", options.range);
    given.read("density", options.density);
}

void read(const Options& given, ArrowsOptions& options) {
    read_range(given, options);
    read_look(given, options);
    given.read("extent", options.extent);
    given.read("origin", options.origin);
    given.read("spacing", options.spacing);
    given.read("scale", options.scale);
    given.read("width", options.width);
}

/// `spread(arrays, call)` calls `call` with the arguments that the layer's functions take.
template <class Layer, class LayerOptions, class Spread, class Add>
nb::class_<Held<Layer>> bind_layer(nb::module_& module, const char* name, Spread spread, Add add) {
    static constexpr bool takes_pairs = !std::is_same_v<Layer, Histogram>;
    nb::class_<Held<Layer>> type(module, name);
    type.def_static("add", [=](Held<Axes>& axes, const nb::tuple& given, nb::handle dictionary) {
        const Arrays arrays = arrays_of(given, takes_pairs);
        LayerOptions options;
        read(Options(dictionary), options);
        Options(dictionary).read("copy", options.copy);
        return Held(unlocked([&] {
            return spread(arrays,
                          [&](const auto&... data) { return add(*axes, data..., options); });
        }));
    });
    type.def("update", [=](Held<Layer>& self, const nb::tuple& given) {
        const Arrays arrays = arrays_of(given, takes_pairs);
        unlocked([&] { spread(arrays, [&](const auto&... data) { self->update(data...); }); });
    });
    return type;
}

template <class Layer>
void bind_colors(nb::class_<Held<Layer>>& type) {
    const auto any = nb::arg().none();
    type.def(
            "set_cmap",
            [](Held<Layer>& self, nb::handle cmap) {
                const auto colormap = from_python<Colormap>({cmap, "cmap"});
                unlocked([&] { self->set_colormap(colormap); });
            },
            any)
        .def(
            "set_clim",
            [](Held<Layer>& self, nb::handle vmin, nb::handle vmax) {
                const std::array ends{unless_none<double>({vmin, "vmin"}),
                                      unless_none<double>({vmax, "vmax"})};
                unlocked([&] { self->set_range(ends[0], ends[1]); });
            },
            any, any);
}

template <class Value>
nb::list list_of(const std::vector<Value>& values) {
    nb::list list;
    for (const Value value : values) {
        list.append(value);
    }
    return list;
}

}  // namespace

void bind_layers(nb::module_& module) {
    module.def("colormap_names", [] {
        nb::list names;
        for (const std::string_view name : Colormap::names()) {
            names.append(to_python(name));
        }
        return names;
    });

    const auto one = [](const Arrays& arrays, const auto& call) { return call(*arrays[0]); };
    const auto one_or_two = [](const Arrays& arrays, const auto& call) {
        return arrays[1] ? call(*arrays[0], *arrays[1]) : call(*arrays[0]);
    };
    const auto points = [](const Arrays& arrays, const auto& call) {
        return call(Points{*arrays[0], arrays[1], arrays[2], arrays[3], arrays[4]});
    };

    auto image = bind_layer<Image, ImageOptions>(
        module, "Image", one, [](Axes& axes, const auto&... all) { return axes.image(all...); });
    bind_colors(image);
    image.def("clim", [](Held<Image>& self) -> nb::object {
        const std::optional<Interval> range = unlocked([&] { return self->range(); });
        return range ? nb::object(nb::make_tuple(range->from, range->to)) : nb::none();
    });
    auto scatter = bind_layer<Scatter, ScatterOptions>(
        module, "Scatter", points,
        [](Axes& axes, const auto&... all) { return axes.scatter(all...); });
    bind_colors(scatter);
    bind_layer<Line, LineOptions>(module, "Line", one_or_two,
                                  [](Axes& axes, const auto&... all) { return axes.line(all...); });
    bind_layer<Arrows, ArrowsOptions>(
        module, "Arrows", one_or_two,
        [](Axes& axes, const auto&... all) { return axes.arrows(all...); });
    bind_layer<Histogram, HistogramOptions>(
        module, "Histogram", one,
        [](Axes& axes, const auto&... all) { return axes.histogram(all...); })
        .def("bins", [](Held<Histogram>& self) {
            const Bins bins = unlocked([&] { return self->bins(); });
            return nb::make_tuple(list_of(bins.counts), list_of(bins.edges));
        });
}

}  // namespace lightwell::python
