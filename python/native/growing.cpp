#include "growing.hpp"

#include <variant>

#include "options/growing.hpp"
#include "plotting.hpp"
#include "steps.hpp"

namespace lightwell::python {
namespace {

/// Takes a `Memory`, one element's (address, type, stream), or a number.
std::variant<double, ArrayView> points_of(Argument argument) {
    const nb::handle value = argument.value;
    if (nb::isinstance<nb::tuple>(value)) {
        return ArrayView{.data = reinterpret_cast<const void*>(nb::cast<std::uintptr_t>(value[0])),
                         .dtype = from_python<DType>({value[1], argument.name}),
                         .stream = from_python<Stream>({value[2], argument.name})};
    }
    if (nb::isinstance<Memory>(value)) {
        return nb::cast<const Memory&>(value).source();
    }
    return from_python<double>(argument);
}

void append_points(Held<Curve>& curve, nb::handle y, nb::handle x) {
    const auto append = [&](const auto&... points) { unlocked([&] { curve->append(points...); }); };
    if (x.is_none()) {
        std::visit(append, points_of({y, "y"}));
    } else {
        std::visit(append, points_of({y, "y"}), points_of({x, "x"}));
    }
}

template <class Handle, class LayerOptions>
nb::class_<Held<Handle>> bind_growing(nb::module_& module, const std::string& name,
                                      Handle (Axes::*add)(const LayerOptions&)) {
    nb::class_<Held<Handle>> type(module, ("_" + name).c_str());
    module.attr("growing_types")[name.c_str()] = type;
    type.def_static("add", [add](Held<Axes>& axes, nb::handle /*arrays*/, nb::handle dictionary) {
        const auto options = Options(dictionary).read_all<LayerOptions>();
        return Held(unlocked([&] { return (*axes.*add)(options); }));
    });
    bind_layer_base(type);
    return type;
}

}  // namespace

nb::class_<Held<Waterfall>> bind_growing_layers(nb::module_& module) {
    module.attr("growing_types") = nb::dict();
    bind_growing(module, "curve", &Axes::curve)
        .def("append", append_points, nb::arg(), nb::arg().none());
    return bind_growing(module, "waterfall", &Axes::waterfall)
        .def("append", [](Held<Waterfall>& self, const Memory& rows) {
            const ArrayView view = rows.source();
            unlocked([&] { self->append(view); });
        });
}

}  // namespace lightwell::python
