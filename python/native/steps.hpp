#pragma once

#include <lightwell/lightwell.hpp>

#include "gil.hpp"

namespace lightwell::python {

/// Binds `Hold` and `open_steps`.
void bind_steps(nb::module_& module);

/// For a layer's handle, or that of a text.
template <class Handle>
void bind_layer_base(nb::class_<Held<Handle>>& type) {
    type.def(
            "remove", [](Held<Handle>& self) { self->remove(); }, without_gil)
        .def(
            "set_visible", [](Held<Handle>& self, bool visible) { self->set_visible(visible); },
            without_gil)
        .def("is_visible", [](Held<Handle>& self) { return self->is_visible(); });
}

/// Adds what a text has besides `update`.
void bind_text(nb::class_<Held<Text>> type);

}  // namespace lightwell::python
