// What the package, and its tests, ask of the tables of options.

#include <algorithm>

#include "options/bands.hpp"
#include "options/boards.hpp"
#include "options/boxes.hpp"
#include "options/images.hpp"
#include "options/masks.hpp"
#include "options/panels.hpp"
#include "plotting.hpp"

namespace lightwell::python {
namespace {

template <class Value>
bool is_same(const Value& one, const Value& other) {
    return one == other;
}

bool is_same(const Colormap& one, const Colormap& other) {
    return std::ranges::equal(one.colors(), other.colors());
}

bool is_same(const ImageExtent& one, const ImageExtent& other) {
    return one.left == other.left && one.right == other.right && one.bottom == other.bottom &&
           one.top == other.top;
}

template <class Value>
bool is_same(const std::optional<Value>& one, const std::optional<Value>& other) {
    return one && other ? is_same(*one, *other) : !one && !other;
}

/// Each option's name, and whether the keyword arguments leave it at its default.
template <class Struct>
nb::dict defaults_kept(nb::handle arguments) {
    const Struct usual;
    const auto given = Options(arguments).read_all<Struct>();
    nb::dict kept;
    options::for_each_option<Struct>(
        [&](const char* name, auto member) { kept[name] = is_same(given.*member, usual.*member); });
    return kept;
}

nb::dict all_defaults_kept(const nb::dict& arguments) {
    nb::dict tables;
    const auto add = [&]<class Struct>(std::string_view title, const Struct& /*type*/) {
        const nb::object key = to_python(title);
        tables[key] = defaults_kept<Struct>(arguments.get(key, nb::dict()));
    };
    options::PlotOptions plots;
    options::for_each_kind(
        plots, [&](options::Kind kind, const auto& type) { add(options::name_of(kind), type); });
    add("figure", FigureOptions());
    add("band", BandOptions());
    add("boxes", BoxesOptions());
    add("hline", ReferenceLineOptions());
    add("vline", ReferenceLineOptions());
    add("hspan", ReferenceSpanOptions());
    add("vspan", ReferenceSpanOptions());
    add("text", TextOptions());
    add("server", ServerOptions());
    add("images", ImagesOptions());
    add("masks", MasksOptions());
    add("keypoints", KeypointsOptions());
    add("segments", SegmentsOptions());
    add("viewer", ViewerOptions());
    add("texture", TextureSinkOptions());
    return tables;
}

}  // namespace

void bind_tables(nb::module_& module) {
    nb::dict layers;
    for (const auto& [name, kind] : options::names<options::Kind>) {
        layers[to_python(name)] = to_python(options::name_of(options::layer_of(kind)));
    }
    module.attr("layer_of_kind") = layers;
    module.def("guess_kind", [](nb::handle shape, bool is_complex) {
        return to_python(
            options::name_of(options::guess_kind(from_python<Dims>({shape, "shape"}), is_complex)));
    });
    module.def("guess_board_kind", [](nb::handle shape, bool is_complex) {
        const auto kind =
            options::guess_board_kind(from_python<Dims>({shape, "shape"}), is_complex);
        return to_python(options::name_of(kind));
    });
    module.def("is_sliver", [](nb::handle shape) {
        return options::is_sliver(from_python<Dims>({shape, "shape"}));
    });
    module.def("columns_for_batch", [](nb::handle shape) {
        return options::columns_for_batch(from_python<Dims>({shape, "shape"}));
    });
    nb::list panel_options;
    options::for_each_option<options::PanelSettings>([&](const char* name, auto /*member*/) {
        panel_options.append(to_python(std::string_view(name)));
    });
    module.attr("panel_options") = panel_options;
    module.def("defaults_kept", all_defaults_kept);
}

}  // namespace lightwell::python
