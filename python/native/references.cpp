// Lines and spans across a panel.

#include "options/bands.hpp"
#include "plotting.hpp"
#include "steps.hpp"

namespace lightwell::python {
namespace {

void bind_reference_line(nb::module_& module) {
    const auto any = nb::arg().none();
    nb::class_<Held<ReferenceLine>> type(module, "ReferenceLine");
    bind_layer_base(type);
    type.def_static(
            "add",
            [](Held<Axes>& axes, bool is_upright, nb::handle place, nb::handle dictionary) {
                const auto at = from_python<double>({place, is_upright ? "x" : "y"});
                const auto options = Options(dictionary).read_all<ReferenceLineOptions>();
                return Held(unlocked([&] {
                    return is_upright ? axes->vline(at, options) : axes->hline(at, options);
                }));
            },
            nb::arg(), nb::arg(), any, nb::arg())
        .def(
            "update",
            [](Held<ReferenceLine>& self, nb::handle place) {
                const auto at = from_python<double>({place, "a line's place"});
                unlocked([&] { self->update(at); });
            },
            any);
}

void bind_reference_span(nb::module_& module) {
    nb::class_<Held<ReferenceSpan>> type(module, "ReferenceSpan");
    bind_layer_base(type);
    type.def_static("add",
                    [](Held<Axes>& axes, bool is_upright, nb::handle pair, nb::handle dictionary) {
                        const auto edges = from_python<Interval>({pair, "a span's edge"});
                        const auto options = Options(dictionary).read_all<ReferenceSpanOptions>();
                        return Held(unlocked([&] {
                            return is_upright ? axes->vspan(edges.from, edges.to, options)
                                              : axes->hspan(edges.from, edges.to, options);
                        }));
                    })
        .def("update", [](Held<ReferenceSpan>& self, nb::handle pair) {
            const auto edges = from_python<Interval>({pair, "a span's edge"});
            unlocked([&] { self->update(edges.from, edges.to); });
        });
}

}  // namespace

void bind_references(nb::module_& module) {
    bind_reference_line(module);
    bind_reference_span(module);
}

}  // namespace lightwell::python
