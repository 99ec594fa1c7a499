#include "options/boxes.hpp"

#include "bindings.hpp"
#include "layers.hpp"

namespace lightwell::python {

void bind_boxes(nb::module_& module) {
    bind_layer<Boxes, BoxesOptions>(
        module, "Boxes",
        [](const Arrays& arrays, const auto& call) {
            return call(Detections{*arrays[0], arrays[1], arrays[2], arrays[3]});
        },
        [](Axes& axes, const auto&... all) { return axes.boxes(all...); })
        .def(
            "set_threshold",
            [](Held<Boxes>& self, nb::handle value) {
                const auto threshold = unless_none<double>({value, "threshold"});
                unlocked([&] { self->set_threshold(threshold); });
            },
            nb::arg().none());
}

}  // namespace lightwell::python
