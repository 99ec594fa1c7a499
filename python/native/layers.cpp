// `layer_types` holds a class for each kind. Each has `add(axes, arrays, options)` and
// `update(arrays)`.

#include <algorithm>

#include <lightwell/plot/borrow_tracker.hpp>

#include "growing.hpp"
#include "images.hpp"
#include "options/bands.hpp"
#include "plotting.hpp"
#include "steps.hpp"

namespace lightwell::python {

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
            arrays.at(index)->masked_dtype = memory.masked_dtype;
        }
    }
    return arrays;
}

/// For a layer that borrows the arrays. Empty if none of them can move.
BorrowTracker::Locate locator_of(const nb::tuple& given) {
    std::vector<MovableStorage> storages;
    for (const nb::handle array : given) {
        if (!array.is_none()) {
            if (const auto& storage = nb::cast<const Memory&>(array).storage) {
                storages.push_back(*storage);
            }
        }
    }
    if (storages.empty()) {
        return nullptr;
    }
    return [storages](const void* address) {
        const auto owner = std::ranges::find_if(
            storages, [&](const MovableStorage& storage) { return storage.held(address); });
        return owner == storages.end() ? address : owner->locate(address);
    };
}

/// `spread(arrays, call)` calls `call` with the arguments that the layer's functions take.
template <class Layer, class LayerOptions, class Spread, class Add>
nb::class_<Held<Layer>> bind_layer(nb::module_& module, const char* name, Spread spread, Add add) {
    static constexpr bool takes_pairs = !std::is_same_v<Layer, Histogram>;
    nb::class_<Held<Layer>> type(module, name);
    bind_layer_base(type);
    type.def_static("add", [=](Held<Axes>& axes, const nb::tuple& given, nb::handle dictionary) {
        const Arrays arrays = arrays_of(given, takes_pairs);
        const auto options = Options(dictionary).read_all<LayerOptions>();
        const BorrowTracker tracker(locator_of(given));
        return Held(unlocked([&] {
            return spread(arrays,
                          [&](const auto&... data) { return add(*axes, data..., options); });
        }));
    });
    type.def("update", [=](Held<Layer>& self, const nb::tuple& given) {
        const Arrays arrays = arrays_of(given, takes_pairs);
        const BorrowTracker tracker(locator_of(given));
        unlocked([&] { spread(arrays, [&](const auto&... data) { self->update(data...); }); });
    });
    return type;
}

template <class Layer, class LayerOptions, class Spread, class Add>
nb::class_<Held<Layer>> bind_layer(nb::module_& module, options::Kind kind, Spread spread,
                                   Add add) {
    const std::string name(options::name_of(kind));
    auto type = bind_layer<Layer, LayerOptions>(module, ("_" + name).c_str(), spread, add);
    module.attr("layer_types")[name.c_str()] = type;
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

    using options::Kind;
    module.attr("layer_types") = nb::dict();
    const auto one = [](const Arrays& arrays, const auto& call) { return call(*arrays[0]); };
    const auto one_or_two = [](const Arrays& arrays, const auto& call) {
        return arrays[1] ? call(*arrays[0], *arrays[1]) : call(*arrays[0]);
    };
    const auto points = [](const Arrays& arrays, const auto& call) {
        return call(Points{*arrays[0], arrays[1], arrays[2], arrays[3], arrays[4]});
    };

    auto image = bind_layer<Image, ImageOptions>(
        module, Kind::image, one,
        [](Axes& axes, const auto&... all) { return axes.image(all...); });
    bind_colors(image);
    image.def("clim", [](Held<Image>& self) -> nb::object {
        const std::optional<Interval> range = unlocked([&] { return self->range(); });
        return range ? nb::object(nb::make_tuple(range->from, range->to)) : nb::none();
    });
    image.def(
        "set_extent",
        [](Held<Image>& self, nb::handle edges) {
            const auto extent = unless_none<ImageExtent>({edges, "extent"});
            unlocked([&] { self->set_extent(extent); });
        },
        nb::arg().none());
    auto images = bind_images(module, locator_of);
    bind_layer_base(images);
    bind_colors(images);
    auto scatter = bind_layer<Scatter, ScatterOptions>(
        module, Kind::scatter, points,
        [](Axes& axes, const auto&... all) { return axes.scatter(all...); });
    bind_colors(scatter);
    bind_layer<Line, LineOptions>(module, Kind::line, one_or_two,
                                  [](Axes& axes, const auto&... all) { return axes.line(all...); });
    auto waterfall = bind_growing_layers(module);
    bind_colors(waterfall);
    bind_layer<Band, BandOptions>(
        module, "Band",
        [](const Arrays& arrays, const auto& call) {
            return arrays[2] ? call(*arrays[0], *arrays[1], *arrays[2])
                             : call(*arrays[0], *arrays[1]);
        },
        [](Axes& axes, const auto&... all) { return axes.band(all...); });
    bind_layer<Arrows, ArrowsOptions>(
        module, Kind::arrows, one_or_two,
        [](Axes& axes, const auto&... all) { return axes.arrows(all...); });
    bind_layer<Histogram, HistogramOptions>(
        module, Kind::histogram, one,
        [](Axes& axes, const auto&... all) { return axes.histogram(all...); })
        .def("bins", [](Held<Histogram>& self) {
            const Bins bins = unlocked([&] { return self->bins(); });
            return nb::make_tuple(list_of(bins.counts), list_of(bins.edges));
        });
}

}  // namespace lightwell::python
